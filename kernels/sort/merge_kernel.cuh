#pragma once

#include <cstddef>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "job.cuh"
#include "merge.cuh"
#include "work_queue.cuh"

// The kernel that merges the sorted pieces of a job's longer segments.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr int resident_merges = 4;

/// All passes in one kernel, since only the device may know how many there are. A ticket is one of
/// the `parts_of_piece` parts of a piece, whose segment may need no such pass.
template <class Arrays, class Work>
__global__ void __launch_bounds__(tile_threads, resident_merges)
    merge_kernel(const __grid_constant__ Arrays arrays, const __grid_constant__ Job<Work> job) {
  __shared__ MergeMemory<typename Arrays::Rank> shared;
  __shared__ unsigned ticket;
  // Without buckets, the lists were complete before the tiles' kernel let this one start.
  if (job.has_buckets()) {
    wait_for_previous_kernel();
  }
  const Totals totals = job.count_tiles();
  const unsigned parts = static_cast<unsigned>(totals.pieces) * parts_of_piece;
  if (totals.merge_passes == 0 || blockIdx.x >= parts) {
    // Or the call could end before the tiles are sorted.
    if (blockIdx.x == 0) {
      wait_for_previous_kernel();
    }
    return;
  }
  wait_for_previous_kernel();
  const unsigned tickets = parts * totals.merge_passes;
  const WorkQueue queue(*job.merging);
  const auto take = [&] {
    queue.take([&](unsigned taken) {
      ticket = taken;
      if (taken >= tickets) {
        return WorkQueue::Taken::nothing;
      }
      queue.wait_for(taken - (taken % parts));
      return WorkQueue::work_at(taken % parts, parts);
    });
    return ticket < tickets;
  };
  while (take()) {
    const auto pass = static_cast<int>(ticket / parts);
    const unsigned part = ticket % parts;
    const Piece piece = job.piece(part / parts_of_piece);
    const std::size_t column = piece.column() + (std::size_t{part % parts_of_piece} * part_keys);
    if (column < piece.segment.length && piece.segment.length > std::size_t{tile_keys} << pass) {
      merge_part(arrays, shared, piece.segment, column, pass);
    }
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
