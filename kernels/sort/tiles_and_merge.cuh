#pragma once

#include <algorithm>
#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "merge_kernel.cuh"
#include "tiles_kernel.cuh"

// The two launches with which all sorts end.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// `has_own_blocks` if each segment gets one. In a small sort only latency counts, and for keys
/// alone the network's is low whatever they are.
template <class Arrays>
constexpr bool prefers_crews(bool has_own_blocks, std::size_t items, std::size_t segments) {
  if (may_sort_ranks<Arrays> && items < min_items_for_radix_segments / 4) {
    return false;
  }
  return has_own_blocks || items / segments > longest_without_crew<Arrays>;
}

/// `max_tiles` and `max_pieces` are about how many there can be.
template <bool asks_for_crews, class Arrays, class Work>
cudaError_t sort_tiles_and_merge(const Arrays& arrays, const Job<Work>& job, std::size_t max_tiles,
                                 std::size_t max_pieces, const Device& device, Start start,
                                 cudaStream_t stream) {
  static_assert(sizeof(TileMemory<Arrays>) + 3072 <= min_shared_bytes);
  const bool has_crews = asks_for_crews && has_room_for_crews<Arrays>(device);
  constexpr bool with_crews = asks_for_crews && may_sort_in_crews<Arrays>;
  const auto sort = sort_tiles_kernel<Arrays, Work, with_crews>;
  Launch by_tile{max_tiles, tile_threads, stream,
                 std::max(sizeof(TileMemory<Arrays>), has_crews ? sizeof(CrewMemory<Arrays>) : 0),
                 start};
  cudaError_t status = fit_to_device(by_tile, sort, device);
  if (status == cudaSuccess) {
    status = by_tile(sort, arrays, job, has_crews);
  }
  if (status != cudaSuccess || job.merging == nullptr) {
    return status;
  }
  const auto merge = merge_kernel<Arrays, Work>;
  Launch by_part{parts_of_piece * max_pieces, tile_threads, stream, 0, Start::programmatic};
  status = fit_to_device(by_part, merge, device);
  return status == cudaSuccess ? by_part(merge, arrays, job) : status;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
