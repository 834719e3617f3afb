#pragma once

#include <cooperative_groups.h>

#include <cstddef>

#include "../common/launch.cuh"
#include "merge.cuh"
#include "tile.cuh"

// Sorts all tiles, and then merges the long segments pass by pass. Only the device may know how
// many passes that takes, so it is one cooperative kernel. Its `Work` says what there is to do:
//
//   Totals survey()                  the whole block calls this first
//   Assignment assign(tile, seat)    this thread's share of a tile
//   Piece piece(number)              one of those that may need merging

namespace cubscope::kernels::sort {

struct Totals {
  std::size_t tiles;
  std::size_t pieces;
  int merge_passes;
};

template <class Arrays>
union SegmentsMemory {
  TileMemory<Arrays> tile;
  MergeMemory<typename Arrays::Rank> merge;
};

/// As many as have the registers for their keys.
template <class Arrays>
constexpr int resident_tiles = 2 + int{may_sort_ranks<Arrays>} + int{always_sorts_ranks<Arrays>};

/// Calls `visit` for this block's share of the numbers below `count`. Its turn moves on in each
/// round, or the same blocks would get all the short last pieces.
template <class Visit>
__device__ __forceinline__ void for_each_of_block(std::size_t count, Visit visit) {
  unsigned turn = blockIdx.x;
  for (std::size_t first = 0; first < count; first += gridDim.x) {
    if (first + turn < count) {
      visit(first + turn);
    }
    turn = turn + 1 == gridDim.x ? 0 : turn + 1;
  }
}

template <class Arrays, class Work>
__global__ void __launch_bounds__(tile_threads, resident_tiles<Arrays>)
    sort_segments_kernel(const __grid_constant__ Arrays arrays, const __grid_constant__ Work work) {
  auto& shared = shared_as<SegmentsMemory<Arrays>>();
  const Totals totals = work.survey();
  bool tries_repair = true;
  for_each_of_block(totals.tiles, [&](std::size_t tile) {
    // Teams may leave a tile's last warps idle. This spreads those over the warp schedulers.
    const unsigned shuffled = (static_cast<unsigned>(tile) * 0x9E3779B9U) >> 30;
    const unsigned seat = (threadIdx.x + (shuffled * warp_threads)) % tile_threads;
    TileSort<Arrays>(arrays, shared.tile, work.assign(tile, seat)).run(tries_repair);
  });
  for (int pass = 0; pass < totals.merge_passes; ++pass) {
    cooperative_groups::this_grid().sync();
    for_each_of_block(totals.pieces * parts_of_piece, [&](std::size_t part) {
      const Piece piece = work.piece(part / parts_of_piece);
      const std::size_t column = piece.column() + (part % parts_of_piece * part_keys);
      if (column < piece.segment.length && piece.segment.length > std::size_t{tile_keys} << pass) {
        merge_part(arrays, shared.merge, piece.segment, column, pass);
      }
    });
  }
}

/// `most_blocks` is about how many can be busy at once.
template <class Arrays, class Work>
cudaError_t sort_segments(const Arrays& arrays, const Work& work, std::size_t most_blocks,
                          bool may_merge, cudaStream_t stream) {
  static_assert(sizeof(SegmentsMemory<Arrays>) + 2048 <= least_shared_bytes);
  const auto kernel = sort_segments_kernel<Arrays, Work>;
  Launch launch{most_blocks, tile_threads, stream, sizeof(SegmentsMemory<Arrays>),
                may_merge ? Start::together : Start::in_turn};
  Device device{};
  cudaError_t status = describe_current(device);
  if (status == cudaSuccess) {
    status = fit_to_device(launch, kernel, device);
  }
  return status == cudaSuccess ? launch(kernel, arrays, work) : status;
}

/// A block's only team takes the piece.
__device__ inline Assignment assign_whole(const Piece& piece, unsigned seat) {
  const Place place = Place::at(TeamClass::for_length(piece.length()), seat);
  return {place, place.team == 0 ? piece : Piece{}, merge_passes(piece.segment.length)};
}

}  // namespace cubscope::kernels::sort
