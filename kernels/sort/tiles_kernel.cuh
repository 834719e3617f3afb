#pragma once

#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "bin_sort.cuh"
#include "digit_sort.cuh"
#include "job.cuh"
#include "short_piece.cuh"
#include "tile.cuh"

// The kernel that sorts a job's tiles, and its choice of a method for each.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// As many as have the registers for their keys.
template <class Arrays, bool with_crews>
constexpr int resident_tiles =
    2 + int{may_sort_ranks<Arrays>} + int{always_sorts_ranks<Arrays> && !with_crews};

/// Sorts a block's tiles, each in the first way that serves: by bins; by the network; and by
/// digits, in crews or else in the network.
template <class Arrays, class Work, bool with_crews>
class TileSorter {
 public:
  /// With a block for each tile only latency counts, and digits have less than a failed repair.
  __device__ TileSorter(const Arrays& arrays, const Job<Work>& job, bool has_one_tile)
      : arrays_(arrays), job_(job), has_one_tile_(has_one_tile) {}

  __device__ __forceinline__ void sort(unsigned number, bool has_crews) {
    // Without crews there are no buckets.
    const TileOfWork tile = with_crews ? job_.tile(number) : job_.work.tile(number);
    // Other types take the kernel with crews for a small sort.
    if ((with_crews || may_sort_ranks<Arrays>) && has_one_tile_ && tile.teams == 1) {
      if (const Task task = Task::of(piece_of(tile, 0)); task.length <= tile_threads) {
        return sort_short_piece(arrays_, &shared_as<typename Arrays::Rank>(), task);
      }
    }
    if constexpr (with_crews) {
      sort_with_crews(tile, has_crews && (tile.teams == 1 || tile.of.threads() * strip_keys >
                                                                 longest_without_crew<Arrays>));
    } else {
      by_network(tile, ~0U, true);
    }
  }

 private:
  __device__ __forceinline__ void sort_with_crews(const TileOfWork& tile, bool is_for_crews) {
    unsigned left = ~0U;
    if (is_for_crews) {
      // A tile is likely to be like the one before, so after a failure bins are tried seldom.
      left = bin_failures_ % 8 == 0 ? in_crews<BinSort>(tile, left) : left;
      bin_failures_ = left == 0 ? 0 : bin_failures_ + 1;
    }
    // A pass has too much to do for each crew, beside the keys of several short pieces.
    bool tries_digits = is_for_crews && !may_sort_ranks<Arrays> && tile.teams < tile_warps / 2;
#pragma unroll 1
    while (CUBSCOPE_SELDOM(WarpTeam::any(left != 0))) {
      if (tries_digits && (has_one_tile_ || !tries_repair_)) {
        left = in_crews<DigitSort>(tile, left);
        tries_digits = false;
      } else if (by_network(tile, left, !tries_digits)) {
        break;
      }
    }
  }

  [[nodiscard]] __device__ Piece piece_of(const TileOfWork& tile, unsigned team) const {
    return with_crews ? job_.piece(tile, team) : job_.work.piece(tile, team);
  }

  /// `left` has a bit for each team whose piece is not yet sorted, and so has the result.
  template <template <class> class Sort>
  __device__ __forceinline__ unsigned in_crews(const TileOfWork& tile, unsigned left) const {
    // Enough warps to hold a piece, and all that the teams leave.
    const int crews_log2 =
        min(ceil_log2(tile.teams),
            floor_log2(tile_warps) - ceil_log2(divide_up(tile.of.threads(), warp_threads)));
    const unsigned warps = tile_warps >> crews_log2;
    const unsigned crew = (threadIdx.x << crews_log2) / tile_threads;
    unsigned failed = 0;
#pragma unroll 1
    for (unsigned team = crew; team - crew < tile.teams; team += 1U << crews_log2) {
      const unsigned bit = team < tile.teams ? left & (1U << team) : 0;
      const Task task = Task::of(bit != 0 ? job_.piece(tile, team) : Piece{});
      failed |=
          Sort<Arrays>({arrays_, shared_as<CrewMemory<Arrays>>(), warps, task}).run() ? 0 : bit;
    }
    if (!BlockTeam::any(failed != 0)) {
      return 0;
    }
    // The crews have different bits.
    __shared__ unsigned of_crews[tile_warps];
    if (threadIdx.x % (warps * warp_threads) == 0) {
      of_crews[crew] = failed;
    }
    __syncthreads();
    return WarpTeam::sum(WarpTeam::member() >> crews_log2 == 0 ? of_crews[WarpTeam::member()] : 0);
  }

  /// Of more than 32 teams, all are `left`.
  __device__ __forceinline__ bool by_network(const TileOfWork& tile, unsigned left,
                                             bool may_take_digits) {
    // Teams may leave a tile's last warps idle. This spreads those over the warp schedulers.
    const unsigned shuffled = (static_cast<unsigned>(tile.first) * 0x9E3779B9U) >> 30;
    const unsigned tid = (threadIdx.x + (shuffled * warp_threads)) % tile_threads;
    Place place = Place::at(tile.of, tid);
    const unsigned team = min(place.team, tile.teams - 1);
    Piece piece = piece_of(tile, team);
    if (tile.teams == 1) {
      place = Place::at(TeamClass::for_length(piece.length()), tid);
    }
    const int passes = merge_passes(piece.segment.length);
    if (place.team >= tile.teams || ((left >> (place.team % 32)) & 1) == 0) {
      piece = {{}, 0, piece.from};
    }
    return TileSort<Arrays>(arrays_, shared_as<TileMemory<Arrays>>(), {place, piece, passes})
        .run(tries_repair_, may_take_digits);
  }

  const Arrays& arrays_;
  const Job<Work>& job_;
  bool has_one_tile_;
  unsigned bin_failures_ = 0;
  bool tries_repair_ = true;
};

/// The grid fits the GPU, and its blocks loop over the tiles; none waits for another. A segment of
/// one piece is then done. The pieces of a longer one are left in the array from which its merge
/// passes end in the output.
///
/// Code that lies far into a kernel is slow to fetch from a cold cache, so one without crews serves
/// where the network has most to do.
template <class Arrays, class Work, bool with_crews>
__global__ void __launch_bounds__(tile_threads, resident_tiles<Arrays, with_crews>)
    sort_tiles_kernel(const __grid_constant__ Arrays arrays, const __grid_constant__ Job<Work> job,
                      bool has_crews) {
  job.work.prepare(arrays);
  if (job.has_buckets()) {
    let_next_kernel_start();
  }
  wait_for_previous_kernel();
  let_next_kernel_start();
  if (job.merging != nullptr && blockIdx.x == 0 && threadIdx.x == 0) {
    job.merging->taken = job.merging->done = 0;
  }
  const auto tiles = static_cast<unsigned>(job.count_tiles().tiles);
  TileSorter<Arrays, Work, with_crews> sorter(arrays, job, tiles <= gridDim.x);
  // A block's turn moves on in each round, or the same ones would get all the short last pieces.
  const auto after = [](unsigned number) {
    return number + 1 + ((number + 1) % gridDim.x == 0 ? 0 : gridDim.x);
  };
#pragma unroll 1
  for (unsigned number = blockIdx.x; number < tiles; number = after(number)) {
    sorter.sort(number, has_crews);
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
