#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/team.cuh"
#include "radix_state.cuh"

// Where a radix sort has passed over the leading digits only, it lists the buckets for the tiles'
// kernel, in runs that fill a tile. Those of one digit are its bins. Those of more are searched
// for.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Small tiles are few, so their runs are kept short for more blocks to share.
__device__ constexpr unsigned max_run_keys(unsigned window_keys) {
  return window_keys + (window_keys / 3) < tile_keys ? window_keys + (window_keys / 3) : tile_keys;
}

/// A thread a bin. A run is the longest aligned power of two of them that has at most `max_keys`.
__device__ inline void list_bins(const Buckets& buckets, const Count* starts,
                                 std::size_t end_of_last, unsigned max_keys) {
  const Count begin = starts[threadIdx.x];
  const Count end = threadIdx.x + 1 == digit_bins ? end_of_last : starts[threadIdx.x + 1];
  Segment run{begin, end - begin};
#pragma unroll 1
  for (int bins = 2; bins <= int{warp_threads}; bins *= 2) {
    const Count length =
        __shfl_sync(all_lanes, end, bins - 1, bins) - __shfl_sync(all_lanes, begin, 0, bins);
    if (length <= max_keys) {
      run.length = (threadIdx.x & (bins - 1)) == 0 ? length : 0;
    }
  }
  buckets.list(run, From::alternate);
}

/// The first of the numbers below `end` for which `holds`, or `end`. It must hold for all later
/// ones too. The warp tries 32 at a time, from near the start, where the answer is likely.
template <class Holds>
__device__ __forceinline__ std::size_t warp_search(std::size_t end, Holds holds) {
  std::size_t low = 0;
#pragma unroll 1
  for (std::size_t step = 1024; low < end;) {
    const std::size_t tried = low + (WarpTeam::member() * step) + step - 1;
    const unsigned failed = popcount(__ballot_sync(all_lanes, tried < end && !holds(tried)));
    low += failed * step;
    end = failed == warp_threads ? end : min(end, low + step - 1);
    step = divide_up(end - low, warp_threads);
  }
  return low;
}

/// A warp takes a window of a segment.
template <class Arrays>
class BucketFinder {
  using Bits = typename Arrays::Bits;

 public:
  __device__ BucketFinder(const Arrays& arrays, const Buckets& buckets, Segment segment,
                          RadixPlan plan)
      : arrays_(arrays),
        buckets_(buckets),
        segment_(segment),
        from_(popcount(plan.digits) % 2 == 0 ? From::output : From::alternate),
        shift_(digit_bits * lowest_bit(plan.digits)) {}

  /// Those that start from `column` on, within `size`, which is at most a tile.
  __device__ __forceinline__ void list_window(std::size_t column, unsigned size) const {
    const std::size_t window_end = min(column + size, segment_.length);
    const std::size_t begin =
        column == 0 || column >= window_end ? column : end_of(column - 1, shift_);
    if (begin >= window_end) {
      return;
    }
    const auto differing = rank_at(begin) ^ rank_at(window_end - 1);
    const std::size_t end = end_of(window_end - 1, shift_);
    // Only the last bucket can make them too many.
    const std::size_t last = end - begin <= max_run_keys(size) ? end : begin_of(window_end - 1);
    // The keys on the two sides of a wide gap would crowd into two bins.
    const unsigned top_bit = floor_log2(differing);
    const std::size_t gap = top_bit > shift_ + 12 ? min(end_of(begin, top_bit), last) : begin;
    if (const unsigned lane = WarpTeam::member(); lane < max_runs_in_window) {
      const std::size_t from = lane == 2 ? last : max(begin, lane * gap);
      const std::size_t to = lane == 0 ? gap : max(last, (lane - 1) * end);
      buckets_.list({segment_.begin + from, to - from}, from_);
    }
  }

 private:
  [[nodiscard]] __device__ auto rank_at(std::size_t column) const {
    return arrays_.rank_of(arrays_.keys.in_array(from_)[segment_.begin + column]);
  }

  /// Of the keys that agree with the one at `column` from the bit `shift` up.
  [[nodiscard]] __device__ std::size_t end_of(std::size_t column, unsigned shift) const {
    const auto rank = rank_at(column);
    return column + warp_search(segment_.length - column, [&](std::size_t step) {
             return (rank_at(column + step) ^ rank) >> shift != 0;
           });
  }

  [[nodiscard]] __device__ std::size_t begin_of(std::size_t column) const {
    const auto rank = rank_at(column);
    return column + 1 - warp_search(column + 1, [&](std::size_t step) {
             return (rank_at(column - step) ^ rank) >> shift_ != 0;
           });
  }

  const Arrays& arrays_;
  const Buckets& buckets_;
  Segment segment_;
  From from_;
  unsigned shift_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
