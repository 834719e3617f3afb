#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Whether a call's arrays overlap, which the host checks before it launches anything.

namespace cubscope::kernels {

/// An array in memory: `rows` of `bytes` each, whose starts are `pitch` apart. Null is empty.
/// A lone row's pitch may be anything, as a tensor's is.
class Extent {
 public:
  Extent(const void* start, std::size_t bytes) : Extent(start, bytes, 1, bytes) {}
  Extent(const void* start, std::size_t bytes, std::size_t rows, std::size_t pitch)
      : start_(start), bytes_(bytes), rows_(rows), pitch_(rows > 1 ? pitch : bytes) {}

  /// Whether it has a byte in common with those from `other` on.
  [[nodiscard]] bool overlaps(const void* other, std::size_t other_bytes) const {
    if (start_ == nullptr || other == nullptr || bytes_ == 0 || other_bytes == 0) {
      return false;
    }
    const auto first = reinterpret_cast<std::uintptr_t>(start_);
    const auto begin = reinterpret_cast<std::uintptr_t>(other);
    // The first that ends after the other begins.
    const std::size_t row = begin < first + bytes_ ? 0 : ((begin - first - bytes_) / pitch_) + 1;
    return row < rows_ && first + (row * pitch_) < begin + other_bytes;
  }

 private:
  const void* start_;
  std::size_t bytes_;
  std::size_t rows_;
  std::size_t pitch_;
};

enum class Overlap : std::uint8_t { none, in_place, other };

/// An input and its output, each of `bytes`. Either may be null.
struct InAndOut {
  const void* in;
  const void* out;
  std::size_t bytes;
};

/// `in_place` if the keys' output, the values' or both are their inputs, and nothing else overlaps.
/// The inputs may overlap each other.
inline Overlap overlap_of(InAndOut keys, InAndOut values) {
  const auto intersect = [](const void* a, std::size_t a_bytes, const void* b,
                            std::size_t b_bytes) {
    return Extent{a, a_bytes}.overlaps(b, b_bytes);
  };
  const auto within = [&](InAndOut one) {
    if (!intersect(one.in, one.bytes, one.out, one.bytes)) {
      return Overlap::none;
    }
    return one.in == one.out ? Overlap::in_place : Overlap::other;
  };
  const bool across = intersect(keys.out, keys.bytes, values.in, values.bytes) ||
                      intersect(keys.out, keys.bytes, values.out, values.bytes) ||
                      intersect(keys.in, keys.bytes, values.out, values.bytes);
  return across ? Overlap::other : std::max(within(keys), within(values));
}

}  // namespace cubscope::kernels
