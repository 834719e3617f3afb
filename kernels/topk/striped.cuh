#pragma once

#include <climits>
#include <cstdint>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "select.cuh"

// A warp's keys in its registers. They are striped over the lanes, so that a row at any address is
// read as fast. A lane has a bit for each of its keys in a word of marks.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Padded past the input's end. Where the first `usually_whole` stripes are, they need no checks.
template <unsigned usually_whole, class Row, unsigned size>
__device__ __forceinline__ void load_striped(const Row& input, typename Row::Rank (&ranks)[size]) {
  const auto* of_lane = input.keys + WarpTeam::member();
  const unsigned rest = max(input.size, WarpTeam::member()) - WarpTeam::member();
  const auto read = [&](unsigned whole) {
#pragma unroll
    for (unsigned i = 0; i < size; ++i) {
      const bool is_real = i < whole || i * warp_threads < rest;
      ranks[i] = is_real ? of_lane[std::size_t{i} * warp_threads] : input.ranking.worst();
    }
  };
  if (usually_whole != 0 && input.size / warp_threads + 1 > usually_whole) {
    read(usually_whole);
  } else {
    read(0);
  }
#pragma unroll
  for (auto& rank : ranks) {
    rank = rank_by_multiplying(input.ranking, static_cast<typename Row::Bits>(rank));
  }
}

/// The first `room` of the warp's `tied` keys, of which there are at least as many. They are taken
/// a stripe at a time, which is the order of their indices.
__device__ inline unsigned first_ties(unsigned tied, unsigned room) {
  const unsigned lower_lanes = (1U << WarpTeam::member()) - 1;
  unsigned taken = 0;
#pragma unroll 1
  for (unsigned before = 0; before < room;) {
    const unsigned bit = -WarpTeam::reduce_max(-(tied & -tied));
    const unsigned lanes = __ballot_sync(all_lanes, static_cast<int>(tied & bit));
    taken |= before + popcount(lanes & lower_lanes) < room ? tied & bit : 0;
    before += popcount(lanes);
    tied &= ~bit;
  }
  return taken;
}

/// A warp's share of a row's results.
struct WarpResults {
  std::uint32_t first_slot;
  unsigned count;
  std::uint32_t first_key;         ///< The index of the first that the warp holds.
  const std::uint16_t* positions;  ///< In shared memory.
};

__device__ __forceinline__ void list_positions(unsigned taken, std::uint16_t* positions) {
  const unsigned lane = WarpTeam::member();
  std::uint16_t* position = positions + WarpTeam::exclusive_sum(popcount(taken));
  WarpTeam::sync();
  while (taken != 0) {
    const unsigned last = highest_bit(taken);
    *position++ = lane + (last * warp_threads);
    taken ^= 1U << last;
  }
  WarpTeam::sync();
}

/// From the list of their positions, so that the stores coalesce.
template <class Batch>
__device__ __forceinline__ void write_listed(const Batch& batch, std::uint32_t row,
                                             const typename Batch::Bits* of_row,
                                             const WarpResults& results) {
#pragma unroll 1
  for (unsigned slot = WarpTeam::member(); slot < results.count; slot += warp_threads) {
    batch.write_key_at(row, results.first_slot + slot, of_row,
                       results.first_key + results.positions[slot]);
  }
}

/// Most ranks of floats are those of tiny numbers, so a window that reaches down to zero would put
/// the best keys in a few `bins`. The first histogram spans only a factor of 16 from the top.
template <class Batch>
int first_shift_for(const Batch& batch, unsigned bins) {
  const bool has_floats = batch.ranking.fold != 0;
  return has_floats ? cuda::std::countr_zero(batch.filler) + 2 - floor_log2(bins) : INT_MAX;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
