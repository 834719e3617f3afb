#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "tile.cuh"

// One pass over a long segment merges its sorted runs in pairs. A block makes one part of the
// output, and finds where that begins and ends in both runs along the merge path. The left run wins
// ties, which keeps the sort stable.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned merge_items_per_thread = 16;
constexpr unsigned part_keys = merge_items_per_thread * tile_threads;
constexpr unsigned parts_of_piece = tile_keys / part_keys;

template <class Rank>
struct MergeMemory {
  /// The left run's, then the right's. A thread past the end reads on, and its result is not used.
  Rank ranks[part_keys + merge_items_per_thread + 1];
  alignas(16) std::uint16_t sources[part_keys];
  std::size_t splits[2];
};

/// How many of the first `count` merged keys are the left run's, which wins ties. The warp tries 32
/// answers at a time.
template <class Arrays, class Bits>
__device__ std::size_t warp_merge_path(const Arrays& arrays, const Bits* left,
                                       std::size_t left_size, std::size_t right_size,
                                       std::size_t count) {
  std::size_t low = count - min(count, right_size);
  std::size_t high = min(count, left_size);
  while (low < high) {
    const std::size_t step = divide_up(high - low, warp_threads);
    const std::size_t tried = low + (WarpTeam::member() * step) + step - 1;
    const bool is_taken = tried < high && arrays.rank_of(left[tried]) <=
                                              arrays.rank_of(left[left_size + count - 1 - tried]);
    low += popcount(__ballot_sync(all_lanes, is_taken)) * step;
    high = min(high, low + step - 1);
  }
  return low;
}

/// Lists where each of this thread's merged keys lies in `shared.ranks`.
template <class Rank>
__device__ __forceinline__ void merge_in_shared(MergeMemory<Rank>& shared, unsigned left_size,
                                                unsigned size) {
  const unsigned before = min(threadIdx.x * merge_items_per_thread, size);
  // A binary search along this thread's diagonal of the merge path.
  unsigned left = before - min(before, size - left_size);
  for (unsigned high = min(before, left_size); left < high;) {
    const unsigned middle = (left + high) / 2;
    const bool is_taken = shared.ranks[middle] <= shared.ranks[left_size + before - 1 - middle];
    left = is_taken ? middle + 1 : left;
    high = is_taken ? high : middle;
  }
  // Then a serial merge, with the head of each run in a register.
  unsigned right = left_size + before - left;
  Rank left_rank = shared.ranks[left];
  Rank right_rank = shared.ranks[right];
  struct alignas(16) Sources {
    std::uint16_t slots[merge_items_per_thread];
  } sources;
#pragma unroll
  for (std::uint16_t& slot : sources.slots) {
    const bool takes_left = right >= size || (left < left_size && left_rank <= right_rank);
    const unsigned taken = takes_left ? left : right;
    const Rank next = shared.ranks[taken + 1];
    slot = taken;
    left += takes_left ? 1 : 0;
    right += takes_left ? 0 : 1;
    left_rank = takes_left ? next : left_rank;
    right_rank = takes_left ? right_rank : next;
  }
  reinterpret_cast<Sources*>(shared.sources)[threadIdx.x] = sources;
}

/// Calls `store(i, load(i))` for each i below `size`, with `in_flight` loads at a time.
template <unsigned in_flight, class Load, class Store>
__device__ __forceinline__ void copy_part(unsigned size, Load load, Store store) {
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < size; first += in_flight * tile_threads) {
    decltype(load(0)) items[in_flight];
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      items[i] = load(min(first + (i * tile_threads), size - 1));
    }
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      if (first + (i * tile_threads) < size) {
        store(first + (i * tile_threads), items[i]);
      }
    }
  }
}

/// Makes the segment's output from `column` on, in a pass that the segment needs.
template <class Arrays>
__device__ __forceinline__ void merge_part(const Arrays& arrays,
                                           MergeMemory<typename Arrays::Rank>& shared,
                                           Segment segment, std::size_t column, int pass) {
  const int passes_left = merge_passes(segment.length) - pass;
  // The pair of runs that holds `column` starts at `first`, and has `before` keys ahead of it.
  const std::size_t run = std::size_t{tile_keys} << pass;
  const std::size_t before = column & ((2 * run) - 1);
  const std::size_t both_size = min(segment.length - (column - before), 2 * run);
  const std::size_t left_size = min(both_size, run);
  const std::size_t first = segment.begin + column - before;
  const auto size = static_cast<unsigned>(min(both_size - before, std::size_t{part_keys}));
  const auto* keys = arrays.keys.before(passes_left) + first;

  // Two warps search the merge path, one for each end of the part.
  __syncthreads();
  if (const unsigned end = BlockTeam::warp(); end < 2) {
    const std::size_t split = warp_merge_path(arrays, keys, left_size, both_size - left_size,
                                              before + (end == 0 ? 0 : size));
    if (WarpTeam::member() == 0) {
      shared.splits[end] = split;
    }
  }
  __syncthreads();
  // Stage the ranks that lie between the two splits, and merge them.
  const std::size_t left = shared.splits[0];
  const auto from_left = static_cast<unsigned>(shared.splits[1] - left);
  const std::size_t right = left_size + before - left - from_left;
  const auto index_of = [=](unsigned slot) { return (slot < from_left ? left : right) + slot; };
  copy_part<merge_items_per_thread>(
      size, [&](unsigned slot) { return keys[index_of(slot)]; },
      [&](unsigned slot, auto key) { shared.ranks[slot] = arrays.rank_of(key); });
  __syncthreads();
  merge_in_shared(shared, from_left, size);
  __syncthreads();

  // Both runs are read in order, so the sources of neighbours lie in few cache lines.
  auto* keys_out = arrays.keys.before(passes_left - 1) + first + before;
  copy_part<merge_items_per_thread>(
      size,
      [&](unsigned i) {
        const unsigned slot = shared.sources[i];
        const auto rank = shared.ranks[slot];
        const bool lost_sign = Arrays::has_floats && arrays.ranking.hides_key(rank);
        return lost_sign ? keys[index_of(slot)] : arrays.key_of(rank);
      },
      [&](unsigned i, auto key) { keys_out[i] = key; });
  if constexpr (Arrays::has_values) {
    const auto* values = arrays.values.before(passes_left) + first;
    auto* values_out = arrays.values.before(passes_left - 1) + first + before;
    copy_part<(sizeof(*values) <= 8 ? merge_items_per_thread : 2)>(
        size, [&](unsigned i) { return values[index_of(shared.sources[i])]; },
        [&](unsigned i, auto value) { values_out[i] = value; });
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
