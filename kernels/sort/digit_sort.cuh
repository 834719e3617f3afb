#pragma once

#include <cstdint>
#include <cuda/std/utility>

#include "../common/architectures.hpp"
#include "crew.cuh"
#include "match.cuh"

// A least-significant-digit radix sort within a crew. Its time depends only on the keys' range, so
// it takes those that crowd too much for both the bins and the network's repair.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class Arrays>
class DigitSort {
  using Rank = typename Arrays::Rank;
  using Ranks = typename Crew<Arrays>::Ranks;

 public:
  __device__ explicit DigitSort(const Crew<Arrays>& crew) : crew_(crew) {}

  /// False if it gave up, which it does before it writes. The output may be the input.
  [[nodiscard]] __device__ __forceinline__ bool run() const {
    Ranks ranks = {};
    const auto range = crew_.load_ranks(ranks, [] {});
    if (range.has_minus_zero) {
      return false;
    }
    // Positions go back and forth between their own array and the bins that the counts leave.
    auto* from = reinterpret_cast<std::uint16_t*>(crew_.bins() + (crew_.warps() * digit_bins));
    std::uint16_t* to = crew_.positions();
    const auto length = static_cast<int>(crew_.length());
    const Rank span = range.most - range.least;
    crew_.template for_each_key<true>([&](unsigned i, int position) {
      // Padding ties with the last key, and so stays behind it.
      ranks[i] = position < length ? ranks[i] - range.least : span;
      if constexpr (Arrays::has_values) {
        from[position] = position;
      }
    });
#pragma unroll 1
    for (unsigned shift = 0; shift < 8 * sizeof(Rank) && BlockTeam::any(span >> shift != 0);
         shift += digit_bits) {
      pass(ranks, shift, from, to);
      cuda::std::swap(from, to);
    }

    auto* const out = crew_.keys_out();
    crew_.for_each_key(
        [&](unsigned i, int place) { out[place] = crew_.key_of(ranks[i] + range.least); });
    typename Crew<Arrays>::Values values = {};
    crew_.load_values(values);
    crew_.write_values(values, from, {});
    return true;
  }

 private:
  __device__ __forceinline__ void pass(Ranks& ranks, unsigned shift,
                                       [[maybe_unused]] const std::uint16_t* from,
                                       [[maybe_unused]] std::uint16_t* to) const {
    const auto digit_of = [](Rank rank, unsigned by) {
      return static_cast<unsigned>(rank >> by) % digit_bins;
    };
    unsigned* const of_warp = crew_.bins() + (crew_.member() / warp_threads * digit_bins);
    clear_warp_counts(of_warp);
    crew_.template for_each_key<true>(
        [&](unsigned i, int) { atomicAdd(of_warp + digit_of(ranks[i], shift), 1); });
    crew_.sync();
    scan_counts();
    crew_.sync();
    // With the same operand as when counting, the compiler would keep every digit, and spill.
    const unsigned same_shift = optimization_barrier(shift);
    crew_.template for_each_key<true>([&](unsigned i, [[maybe_unused]] int position) {
      const unsigned slot = take_slot(of_warp, digit_of(ranks[i], same_shift));
      crew_.ranks()[slot] = ranks[i];
      if constexpr (Arrays::has_values) {
        to[slot] = from[position];
      }
    });
    crew_.sync();
    crew_.template for_each_key<true>(
        [&](unsigned i, int position) { ranks[i] = crew_.ranks()[position]; });
  }

  /// Over the bins, and within each over the warps, for each warp's first slot in each bin.
  __device__ __forceinline__ void scan_counts() const {
    constexpr unsigned per_member = digit_bins / warp_threads;
    const auto count_at = [&](unsigned i) -> unsigned& {
      const unsigned number = (crew_.member() * per_member) + i;
      return crew_.bins()[((number & (crew_.warps() - 1)) * digit_bins) +
                          (number >> highest_bit(crew_.warps()))];
    };
    unsigned keys = 0;
#pragma unroll
    for (unsigned i = 0; i < per_member; ++i) {
      keys += count_at(i);
    }
    unsigned slot = crew_.add_up(keys, 0).keys_before;
#pragma unroll
    for (unsigned i = 0; i < per_member; ++i) {
      slot += cuda::std::exchange(count_at(i), slot);
    }
  }

  Crew<Arrays> crew_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
