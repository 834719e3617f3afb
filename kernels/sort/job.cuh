#pragma once

#include <cstddef>

#include "../common/architectures.hpp"
#include "plan.hpp"
#include "radix_state.cuh"
#include "strips.cuh"
#include "work_queue.cuh"

// What is left for tiles and merges to sort: the buckets of a radix sort, and the segments that a
// `Work` describes:
//
//   void prepare(arrays)             each thread of the tiles' kernel calls this at its start
//   Totals count_tiles()             the whole block calls this before those below
//   TileOfWork tile(number)          whole warps call this
//   Piece piece(tile, team)          for a team below the tile's `teams`
//   Piece piece(number)              one of those that may need merging

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

struct Totals {
  std::size_t tiles;
  std::size_t pieces;
  int merge_passes;
};

struct TileOfWork {
  unsigned teams;  ///< That have a piece.
  TeamClass of;    ///< Where there are several.
  /// The work's own, to find the pieces by.
  unsigned group;
  std::size_t first;
};

template <class Work>
struct Job {
  Work work;
  Buckets buckets;
  QueueProgress* merging;  ///< Null if nothing can need merging.

  [[nodiscard]] __device__ bool has_buckets() const { return buckets.counts != nullptr; }

  /// The buckets' pieces come first, then their runs, and then the work's.
  [[nodiscard]] __device__ Totals count_tiles() const {
    const Buckets::Counts more = has_buckets() ? *buckets.counts : Buckets::Counts{};
    const Totals of_work = work.count_tiles();
    if (threadIdx.x == 0) {
      counts() = more;
    }
    __syncthreads();
    return {of_work.tiles + more.pieces + more.runs, of_work.pieces + more.pieces,
            max(of_work.merge_passes, more.merge_passes)};
  }

  [[nodiscard]] __device__ TileOfWork tile(std::size_t number) const {
    const unsigned of_buckets = counts().pieces + counts().runs;
    return number < of_buckets ? TileOfWork{1, {}, bucket_group, number}
                               : work.tile(number - of_buckets);
  }

  [[nodiscard]] __device__ Piece piece(const TileOfWork& tile, unsigned team) const {
    if (tile.group != bucket_group) {
      return work.piece(tile, team);
    }
    const unsigned pieces = counts().pieces;
    return *(tile.first < pieces ? buckets.pieces + tile.first
                                 : buckets.runs + (tile.first - pieces));
  }

  [[nodiscard]] __device__ Piece piece(std::size_t number) const {
    const unsigned more = counts().pieces;
    return number < more ? buckets.pieces[number] : work.piece(number - more);
  }

 private:
  static constexpr unsigned bucket_group = ~0U;

  __device__ static Buckets::Counts& counts() {
    __shared__ Buckets::Counts of_buckets;
    return of_buckets;
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
