#pragma once

#include <climits>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "plan.hpp"
#include "select.cuh"

// A warp a row, which it holds in registers and selects from as in select.cuh. Keys are striped
// over the lanes, so that a row at any address is read as fast.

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

/// A bit for each of the lane's keys that a settled window takes. Ties are taken a stripe at a
/// time, which is the order of their indices.
template <class Rank, unsigned size>
__device__ unsigned taken_striped(const Window<Rank>& window, const Rank (&ranks)[size]) {
  Marks marks = Marks::of(window, ranks);
  if (!window.all_wanted) {
    const unsigned lower_lanes = (1U << WarpTeam::member()) - 1;
#pragma unroll 1
    for (unsigned bit = 1, before = 0; bit != 0 && before < window.wanted; bit *= 2) {
      const unsigned tied = __ballot_sync(all_lanes, (marks.tied & bit) != 0);
      marks.sure |= before + popcount(tied & lower_lanes) < window.wanted ? marks.tied & bit : 0;
      before += popcount(tied);
    }
  }
  return marks.sure;
}

/// A warp's part of shared memory.
template <unsigned keys_per_lane>
struct TinyMemory {
  Bins histogram[warp_threads];
  ThresholdBin threshold;
  std::uint16_t positions[warp_threads * keys_per_lane];
};

/// `ranking(key)` with one instruction of the integer pipe in place of three. In 32 bits each of
/// its flips is a negation or not, and an addition.
template <class Bits>
__device__ __forceinline__ RankOf<Bits> rank_by_multiplying(Ranking<Bits> ranking, Bits key) {
  if constexpr (sizeof(Bits) == 4) {
    const std::uint32_t sign = (ranking.flip & 1) != 0 ? ~0U : 1;
    std::uint32_t rank = (key * sign) + ranking.flip;
    subtract_from_if(rank < ranking.fold, rank, ranking.fold);
    return rank;
  } else {
    return ranking(key);
  }
}

/// Padded past the row's end.
template <class Bits, unsigned size>
__device__ __forceinline__ void load_striped(const Source<Bits>& input,
                                             RankOf<Bits> (&ranks)[size]) {
  const Bits* of_lane = input.keys + WarpTeam::member();
  const unsigned rest = max(input.size, WarpTeam::member()) - WarpTeam::member();
  const auto read = [&](unsigned surely_real) {
#pragma unroll
    for (unsigned i = 0; i < size; ++i) {
      const bool is_real = i < surely_real || i * warp_threads < rest;
      ranks[i] = is_real ? of_lane[std::size_t{i} * warp_threads] : input.ranking.worst();
    }
  };
  // Unless rows have their own lengths, they are longer than the next smaller kernel takes.
  constexpr unsigned usually_real = size <= 16 ? size - 4 : size - 8;
  if (input.size > usually_real * warp_threads) {
    read(usually_real);
  } else {
    read(0);
  }
#pragma unroll
  for (auto& rank : ranks) {
    rank = rank_by_multiplying(input.ranking, static_cast<Bits>(rank));
  }
}

template <class Bits, class Index, unsigned keys_per_lane>
__device__ __forceinline__ void select_tiny_row(const Batch<Bits, Index>& batch, std::uint32_t row,
                                                int first_shift,
                                                TinyMemory<keys_per_lane>& shared) {
  const unsigned lane = WarpTeam::member();
  const Source<Bits> input = batch.row(row);
  const unsigned k = min(batch.k, input.size);
  if (k != batch.k) {
    batch.fill(row, k + lane, warp_threads);
    if (k == 0) {
      return;
    }
  }
  RankOf<Bits> ranks[keys_per_lane];
  load_striped(input, ranks);

  // Bound the k-th best by the lanes' extremes, and narrow that window until it is settled.
  Extremes<RankOf<Bits>> extremes;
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

  // Compact the taken positions in shared memory, so that the stores coalesce.
  unsigned taken = taken_striped(window, ranks);
  std::uint16_t* position = shared.positions + WarpTeam::exclusive_sum(popcount(taken));
  WarpTeam::sync();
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

/// n is at most 32 times `keys_per_lane`. Warps share nothing, so there is no barrier between them.
/// The first histogram's bins are at most 2^`first_shift` ranks wide.
template <class Bits, class Index, unsigned keys_per_lane>
__global__ void __launch_bounds__(tiny_rows_per_block* warp_threads)
    tiny_rows_kernel(Batch<Bits, Index> batch, int first_shift) {
  __shared__ TinyMemory<keys_per_lane> of_warps[tiny_rows_per_block];
  // The shuffle tells the compiler that the lanes agree, and so in all that follows from it.
  const unsigned warp = __shfl_sync(all_lanes, BlockTeam::warp(), 0);
  of_warps[warp].histogram[WarpTeam::member()] = {};
  if (const std::uint32_t row = (blockIdx.x * tiny_rows_per_block) + warp; row < batch.rows) {
    select_tiny_row(batch, row, first_shift, of_warps[warp]);
  }
}

/// Most ranks of floats are those of tiny numbers, so a window that reaches down to zero would put
/// the best keys in a few bins. The first histogram spans only a factor of 16 from the top.
template <class Bits, class Index>
int first_shift_for(const Batch<Bits, Index>& batch) {
  const bool has_floats = batch.ranking.fold != 0;
  return has_floats ? cuda::std::countr_zero(batch.filler) + 2 -
                          floor_log2(std::size_t{warp_threads} * Bins::size)
                    : INT_MAX;
}

/// Takes the kernel with the fewest keys a lane that holds a row.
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
  return launch(tiny_rows_kernel<Bits, Index, keys_per_lane>, batch, first_shift_for(batch));
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
