#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "overlap.hpp"
#include "sizes.hpp"

namespace cubscope::kernels {

/// The scratch of a two-phase call. Both phases take the same parts from it.
class Scratch {
 public:
  /// Of each part.
  static constexpr std::size_t alignment = 128;

  Scratch(void* start, std::size_t& bytes) : start_(static_cast<char*>(start)), bytes_(bytes) {}

  /// Null in the size query.
  template <class Item>
  Item* take(std::size_t count) {
    const std::size_t offset = taken_;
    taken_ += round_up(count * sizeof(Item), alignment);
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start_) % alignment;
    return start_ == nullptr ? nullptr : reinterpret_cast<Item*>(start_ + lead + offset);
  }

  /// After the last `take`: asks for room for parts of `bytes` in all, even if fewer were taken.
  void reserve(std::size_t bytes) { taken_ = std::max(taken_, round_up(bytes, alignment)); }

  /// Answers the size query, or else runs `work` if what was taken fits.
  template <class Work>
  [[nodiscard]] cudaError_t then(Work work) const {
    if (start_ == nullptr) {
      bytes_ = needed();
      return cudaSuccess;
    }
    return bytes_ < needed() ? cudaErrorInvalidValue : work();
  }

  /// Once all parts are taken. What was given beyond them is not touched, and does not count.
  [[nodiscard]] bool overlaps(const Extent& array) const {
    return array.overlaps(start_, needed());
  }

 private:
  /// Never zero, for which cudaMalloc would give a null pointer.
  [[nodiscard]] std::size_t needed() const { return taken_ + alignment; }

  char* start_;
  std::size_t& bytes_;
  std::size_t taken_ = 0;
};

/// Clears parts that were taken one after another, with one call.
inline cudaError_t clear_between(void* first, const void* end, cudaStream_t stream) {
  const auto bytes = static_cast<const char*>(end) - static_cast<char*>(first);
  return cudaMemsetAsync(first, 0, static_cast<std::size_t>(bytes), stream);
}

}  // namespace cubscope::kernels
