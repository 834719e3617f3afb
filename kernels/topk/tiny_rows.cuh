#pragma once

#include "../common/launch.cuh"
#include "marks.cuh"
#include "plan.hpp"

// A warp a row, which it holds in registers. Lanes take the keys in turn, so that a row at any
// address is read as fast.

namespace cubscope::kernels::topk {

constexpr unsigned tiny_rows_per_block = 4;

/// Settles a window that has few keys left, in different lanes, by taking the best again and again.
/// That is a quarter of the work of another histogram. It leaves any other window as it is.
template <class Rank, unsigned size>
__device__ void settle_by_peeling(Window<Rank>& window, const Rank (&ranks)[size],
                                  unsigned inside) {
  constexpr unsigned most_wanted = 8;
  const Rank depth = window.least_depth(ranks);
  const unsigned holders = __ballot_sync(all_lanes, depth <= window.high - window.low);
  if (window.wanted > most_wanted || count_of(holders) != inside) {
    return;
  }
  Rank left = ~depth;
  Rank last_taken = 0;
#pragma unroll 1
  for (unsigned taken = 0; taken < window.wanted; ++taken) {
    last_taken = WarpTeam::largest(left);
    left = left == last_taken ? 0 : left;
  }
  // Equal keys leave together, and so make the count too high.
  if (count_of(__ballot_sync(all_lanes, depth <= ~last_taken)) == window.wanted) {
    window.low = window.high - ~last_taken;
    window.all_wanted = true;
  }
}

/// A bit for each of the lane's keys that a settled window takes.
template <class Rank, unsigned size>
__device__ unsigned taken_in_turns(const Window<Rank>& window, const Rank (&ranks)[size]) {
  Marks marks = Marks::of(window, ranks);
  if (!window.all_wanted) {
    const unsigned lower_lanes = (1U << WarpTeam::member()) - 1;
#pragma unroll 1
    for (unsigned bit = 1, before = 0; bit != 0 && before < window.wanted; bit *= 2) {
      const unsigned tied = __ballot_sync(all_lanes, (marks.tied & bit) != 0);
      marks.sure |= before + count_of(tied & lower_lanes) < window.wanted ? marks.tied & bit : 0;
      before += count_of(tied);
    }
  }
  return marks.sure;
}

template <class Bits, class Index, unsigned keys_per_lane>
__global__ void __launch_bounds__(tiny_rows_per_block* warp_threads)
    tiny_rows_kernel(Batch<Bits, Index> batch) {
  using Rank = RankOf<Bits>;
  __shared__ struct {
    Bins histogram[warp_threads];
    Crossing crossing;
    std::uint16_t positions[warp_threads * keys_per_lane];
  } of_warps[tiny_rows_per_block];
  const unsigned warp = threadIdx.x / warp_threads;
  const unsigned lane = WarpTeam::member();
  const std::uint32_t row = (blockIdx.x * tiny_rows_per_block) + warp;
  if (row >= batch.rows) {
    return;
  }
  auto& shared = of_warps[warp];
  const Source<Bits> input = batch.row(row);
  const unsigned k = min(batch.k, input.size);
  if (k != batch.k) {
    batch.fill(row, k + lane, warp_threads);
    if (k == 0) {
      return;
    }
  }

  Rank ranks[keys_per_lane];
  const Bits* of_lane = input.keys + lane;
  const unsigned rest = max(input.size, lane) - lane;
#pragma unroll
  for (unsigned i = 0; i < keys_per_lane; ++i) {
    ranks[i] =
        i * warp_threads < rest ? of_lane[std::size_t{i} * warp_threads] : batch.ranking.worst();
  }
  shared.histogram[lane] = {};
  Extremes<Rank> extremes;
#pragma unroll
  for (Rank& rank : ranks) {
    rank = batch.ranking(static_cast<Bits>(rank));
    extremes.best = max(extremes.best, rank);
  }
  if (k > warp_threads) {
#pragma unroll
    for (unsigned i = 0; i < keys_per_lane; ++i) {
      if (i * warp_threads < rest) {
        extremes.least = min(extremes.least, ranks[i]);
      }
    }
  }
  WarpTeam::sync();

  Window<Rank> window = extremes.template window<WarpTeam>(k, min(input.size, warp_threads));
  while (!window.settled()) {
    const int shift = window.template bin_shift<WarpTeam>();
    window.template count<WarpTeam>(ranks, shift, shared.histogram);
    WarpTeam::sync();
    const unsigned inside =
        window.template narrow<WarpTeam>(shift, shared.histogram, shared.crossing);
    if (!window.settled()) {
      settle_by_peeling(window, ranks, inside);
    }
  }

  unsigned taken = taken_in_turns(window, ranks);
  std::uint16_t* position = shared.positions + WarpTeam::sum_before(count_of(taken));
  while (taken != 0) {
    const unsigned last = highest_bit(taken);
    *position++ = lane + (last * warp_threads);
    taken ^= 1U << last;
  }
  WarpTeam::sync();
#pragma unroll 1
  for (unsigned slot = lane; slot < k; slot += warp_threads) {
    const std::uint32_t index = shared.positions[slot];
    batch.write(row, slot, input.keys[index], index);
  }
}

template <class Bits, class Index, unsigned size_class = 0>
cudaError_t select_tiny_rows(const Batch<Bits, Index>& batch, cudaStream_t stream) {
  constexpr unsigned keys_per_lane = tiny_keys_per_lane[size_class];
  if constexpr (keys_per_lane * warp_threads < longest_tiny_row) {
    if (batch.n > keys_per_lane * warp_threads) {
      return select_tiny_rows<Bits, Index, size_class + 1>(batch, stream);
    }
  }
  const Launch launch{divide_up(batch.rows, tiny_rows_per_block),
                      tiny_rows_per_block * warp_threads, stream};
  return launch(tiny_rows_kernel<Bits, Index, keys_per_lane>, batch);
}

}  // namespace cubscope::kernels::topk
