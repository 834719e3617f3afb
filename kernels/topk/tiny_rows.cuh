#pragma once

#include <climits>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "plan.hpp"
#include "select.cuh"
#include "striped.cuh"

// A warp a row, which it holds in registers and selects from as in select.cuh.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned tiny_rows_per_block = 4;

/// Settles a window that has few keys left, in different lanes, by taking the best again and again.
/// That is a quarter of the work of another histogram. It leaves any other window as it is.
template <class Rank, unsigned size>
__device__ void settle_by_warp_max(Window<Rank>& window, const Rank (&ranks)[size],
                                   unsigned inside) {
  constexpr unsigned max_wanted = 8;
  const Rank depth = window.min_depth(ranks);
  const unsigned holders = __ballot_sync(all_lanes, depth <= window.high - window.low);
  if (window.wanted > max_wanted || popcount(holders) != inside) {
    return;
  }
  Rank left = ~depth;
  Rank last_taken = 0;
#pragma unroll 1
  for (unsigned taken = 0; taken < window.wanted; ++taken) {
    last_taken = WarpTeam::reduce_max(left);
    left = left == last_taken ? 0 : left;
  }
  // Equal keys leave together, and so make the count too high.
  if (popcount(__ballot_sync(all_lanes, depth <= ~last_taken)) == window.wanted) {
    window.low = window.high - ~last_taken;
    window.all_wanted = true;
  }
}

/// A warp's part of shared memory.
template <unsigned keys_per_lane>
struct TinyMemory {
  Bins histogram[warp_threads];
  ThresholdBin threshold;
  std::uint16_t positions[warp_threads * keys_per_lane];
};

template <class Batch, unsigned keys_per_lane>
__device__ __forceinline__ void select_tiny_row(const Batch& batch, std::uint32_t row,
                                                int first_shift,
                                                TinyMemory<keys_per_lane>& shared) {
  const unsigned lane = WarpTeam::member();
  const auto input = batch.row(row);
  const unsigned k = min(batch.k, input.size);
  if (k != batch.k) {
    batch.fill(row, k + lane, warp_threads);
    if (k == 0) {
      return;
    }
  }
  typename Batch::Rank ranks[keys_per_lane];
  // Unless rows have their own lengths, they are longer than the next smaller kernel takes.
  load_striped<keys_per_lane - (keys_per_lane <= 16 ? 4 : 8)>(input, ranks);

  // Bound the k-th best by the lanes' extremes, and narrow that window until it is settled.
  Extremes<typename Batch::Rank> extremes;
#pragma unroll
  for (const auto rank : ranks) {
    extremes.add(rank);
  }
  auto window = extremes.template window<WarpTeam>(k, min(input.size, warp_threads));
  for (int max_shift = first_shift; !window.settled(); max_shift = INT_MAX) {
    const int shift = min(window.template bin_shift<WarpTeam>(), max_shift);
    WarpTeam::sync();
    window.template count<WarpTeam>(ranks, shift, shared.histogram);
    WarpTeam::sync();
    const unsigned inside =
        window.template narrow<WarpTeam>(shift, shared.histogram, shared.threshold);
    if (!window.settled()) {
      settle_by_warp_max(window, ranks, inside);
    }
  }

  const Marks marks = Marks::of(window, ranks);
  const unsigned ties = window.all_wanted ? 0 : first_ties(marks.tied, window.wanted);
  list_positions(marks.sure | ties, shared.positions);
  if (!batch.warp_can_order()) {
    return write_listed(batch, row, input.keys, {0, k, 0, shared.positions});
  }
  const std::uint32_t index = shared.positions[min(lane, k - 1)];
  const auto key = input.keys[index];
  if (const unsigned slot = slot_in_order(batch.ranking(key), index, k); lane < k) {
    batch.write(row, slot, key, index);
  }
}

/// n is at most 32 times `keys_per_lane`. Warps share nothing, so there is no barrier between them.
/// The first histogram's bins are at most 2^`first_shift` ranks wide.
template <class Batch, unsigned keys_per_lane>
__global__ void __launch_bounds__(tiny_rows_per_block* warp_threads)
    tiny_rows_kernel(Batch batch, int first_shift) {
  __shared__ TinyMemory<keys_per_lane> of_warps[tiny_rows_per_block];
  // The shuffle tells the compiler that the lanes agree, and so in all that follows from it.
  const unsigned warp = __shfl_sync(all_lanes, BlockTeam::warp(), 0);
  of_warps[warp].histogram[WarpTeam::member()] = {};
  if (const std::uint32_t row = (blockIdx.x * tiny_rows_per_block) + warp; row < batch.rows) {
    select_tiny_row(batch, row, first_shift, of_warps[warp]);
  }
}

/// Takes the kernel with the fewest keys a lane that holds a row.
template <class Batch, unsigned size_class = 0>
cudaError_t select_tiny_rows(const Batch& batch, cudaStream_t stream) {
  constexpr unsigned keys_per_lane = tiny_keys_per_lane[size_class];
  if constexpr (keys_per_lane * warp_threads < longest_tiny_row) {
    if (batch.n > keys_per_lane * warp_threads) {
      return select_tiny_rows<Batch, size_class + 1>(batch, stream);
    }
  }
  const Launch launch{divide_up(batch.rows, tiny_rows_per_block),
                      tiny_rows_per_block * warp_threads, stream};
  return launch(tiny_rows_kernel<Batch, keys_per_lane>, batch,
                first_shift_for(batch, warp_threads * Bins::size));
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
