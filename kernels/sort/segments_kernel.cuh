#pragma once

#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "merge.cuh"
#include "tile.cuh"

// What the sorts of segments share: a kernel that sorts all tiles, and one step of the merge passes
// that follow it. Their `Work` says what there is to do:
//
//   void prepare(arrays)             each thread of the tiles' kernel calls this at its start
//   Totals count_tiles()             the whole block calls this before those below
//   Assignment assign(tile, tid)     this thread's share of a tile
//   Piece piece(number)              one of those that may need merging

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

struct Totals {
  std::size_t tiles;
  std::size_t pieces;
  int merge_passes;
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

/// The grid fits the GPU, and its blocks loop over the tiles; none waits for another. A segment of
/// one piece is then done. The pieces of a longer one are left in the array from which its merge
/// passes end in the output.
template <class Arrays, class Work>
__global__ void __launch_bounds__(tile_threads, resident_tiles<Arrays>)
    sort_tiles_kernel(const __grid_constant__ Arrays arrays, const __grid_constant__ Work work) {
  work.prepare(arrays);
  wait_for_previous_kernel();
  let_next_kernel_start();
  auto& shared = shared_as<TileMemory<Arrays>>();
  const Totals totals = work.count_tiles();
  bool tries_repair = true;
  for_each_of_block(totals.tiles, [&](std::size_t tile) {
    // Teams may leave a tile's last warps idle. This spreads those over the warp schedulers.
    const unsigned shuffled = (static_cast<unsigned>(tile) * 0x9E3779B9U) >> 30;
    const unsigned tid = (threadIdx.x + (shuffled * warp_threads)) % tile_threads;
    TileSort<Arrays>(arrays, shared, work.assign(tile, tid)).run(tries_repair);
  });
}

/// `max_tiles` is about how many there can be.
template <class Arrays, class Work>
cudaError_t sort_tiles(const Arrays& arrays, const Work& work, std::size_t max_tiles, Start start,
                       cudaStream_t stream) {
  static_assert(sizeof(TileMemory<Arrays>) + 2048 <= min_shared_bytes);
  const auto kernel = sort_tiles_kernel<Arrays, Work>;
  Launch launch{max_tiles, tile_threads, stream, sizeof(TileMemory<Arrays>), start};
  const cudaError_t status = fit_to_device(launch, kernel);
  return status == cudaSuccess ? launch(kernel, arrays, work) : status;
}

constexpr int resident_merges = 4;

/// Makes one of the `parts_of_piece` parts of each piece, unless its segment needs no such pass.
template <class Arrays, class Work>
__device__ __forceinline__ void merge_if_needed(const Arrays& arrays, const Work& work,
                                                unsigned part, int pass) {
  __shared__ MergeMemory<typename Arrays::Rank> shared;
  const Piece piece = work.piece(part / parts_of_piece);
  const std::size_t column = piece.column() + (std::size_t{part % parts_of_piece} * part_keys);
  if (column < piece.segment.length && piece.segment.length > std::size_t{tile_keys} << pass) {
    merge_part(arrays, shared, piece.segment, column, pass);
  }
}

/// A block's only team takes the piece.
__device__ inline Assignment assign_whole(const Piece& piece, unsigned tid) {
  const Place place = Place::at(TeamClass::for_length(piece.length()), tid);
  return {place, place.team == 0 ? piece : Piece{}, merge_passes(piece.segment.length)};
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
