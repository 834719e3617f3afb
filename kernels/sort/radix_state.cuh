#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>

#include "../common/architectures.hpp"
#include "../common/ranking.hpp"
#include "plan.hpp"

// What the kernels of a radix sort tell each other through scratch.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

using Count = unsigned long long;

/// Takes one digit of a key's rank.
template <class Arrays>
struct DigitOf {
  using Bits = typename Arrays::Bits;

  Ranking<Bits> ranking;
  unsigned digit;

  __device__ unsigned operator()(RankOf<Bits> key) const {
    if constexpr (Arrays::has_floats) {
      return byte_of(ranking(static_cast<Bits>(key))) & 0xFF;
    } else {
      return (byte_of(key) ^ byte_of(ranking.flip)) & 0xFF;
    }
  }

 private:
  [[nodiscard]] __device__ unsigned byte_of(std::uint64_t word) const {
    return __byte_perm(static_cast<unsigned>(word), static_cast<unsigned>(word >> 32), digit);
  }
};

/// Of one digit, over all keys.
struct DigitCounts {
  Count bins[digit_bins];  ///< Their counts at first, and then the indices at which they start.
  unsigned next_tile;
  bool all_agree;
};

/// A tile's count for one bin, on which later tiles wait. It carries the number of its pass, so
/// that one clearing serves all passes.
class TileCount {
 public:
  __device__ static TileCount own(unsigned digit, Count count) { return {digit, 0, count}; }
  __device__ static TileCount running(unsigned digit, Count count) { return {digit, 1, count}; }

  __device__ static TileCount read(Count& word) {
    return TileCount(Shared(word).load(cuda::std::memory_order_relaxed));
  }
  __device__ void publish(Count& word) const {
    Shared(word).store(word_, cuda::std::memory_order_relaxed);
  }

  [[nodiscard]] __device__ bool is_of(unsigned digit) const {
    return word_ >> (count_bits + 1) == digit + 1;
  }
  /// Whether it includes all earlier tiles, and all lower bins.
  [[nodiscard]] __device__ bool is_running() const { return ((word_ >> count_bits) & 1) != 0; }
  [[nodiscard]] __device__ Count count() const { return word_ & ((Count{1} << count_bits) - 1); }

 private:
  using Shared = cuda::atomic_ref<Count, cuda::thread_scope_device>;
  static constexpr int count_bits = 56;

  __device__ explicit TileCount(Count word) : word_(word) {}
  __device__ TileCount(unsigned digit, unsigned running, Count count)
      : word_(count | (Count{(2U * (digit + 1)) + running} << count_bits)) {}

  Count word_;
};

struct RadixState {
  std::size_t n;
  unsigned tiles;
  bool in_place;
  DigitCounts* digits;
  Count* of_tiles;  ///< `digit_bins` for each.
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
