#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "cases/select_indexed/problem.hpp"

// Three passes, none of which waits for another block: mark the selected items with a bit each,
// turn the tiles' counts into offsets, and write. Only selected items are read twice.

namespace cubscope::select_indexed_kernel {
namespace {

using Index = SelectProblem::Index;

constexpr unsigned warp_size = 32;
constexpr unsigned whole_warp = ~0U;
constexpr unsigned threads = 256;
/// Each thread keeps one word of marks.
constexpr unsigned tile = threads * warp_size;
constexpr unsigned scan_threads = 1024;

__device__ unsigned lane() { return threadIdx.x % warp_size; }

/// The item behind this lane's bit in the marks that lane `owner` of this warp keeps.
__device__ Index item_index(unsigned owner) {
  return (blockIdx.x * tile) + ((threadIdx.x - lane() + owner) * warp_size) + lane();
}

/// Sets bit i % 32 of `marks[i / 32]` for each selected item i, and counts those of each tile. A
/// warp reads 32 neighbours at a time, and its lanes take turns to keep the ballot. Places past `n`
/// read as the threshold, so they are never marked.
__global__ void __launch_bounds__(threads)
    mark(const float* input, Index n, float threshold, unsigned* marks, Index* tile_counts) {
  // Load everything first: a ballot after each load would wait for it.
  float items[warp_size];
  for (unsigned owner = 0; owner < warp_size; ++owner) {
    items[owner] = item_index(owner) < n ? input[item_index(owner)] : threshold;
  }
  unsigned mine = 0;
  for (unsigned owner = 0; owner < warp_size; ++owner) {
    const unsigned word = __ballot_sync(whole_warp, static_cast<int>(items[owner] > threshold));
    mine = lane() == owner ? word : mine;
  }
  marks[(blockIdx.x * threads) + threadIdx.x] = mine;

  const Index count = cub::BlockReduce<Index, threads>().Sum(__popc(mine));
  if (threadIdx.x == 0) {
    tile_counts[blockIdx.x] = count;
  }
}

/// One block replaces each tile's count by the sum of those before it, `scan_threads` tiles a step.
/// Every thread holds the same `before`, the sum of the earlier steps.
__global__ void __launch_bounds__(scan_threads)
    count_to_offsets(Index* tile_counts, unsigned tiles, Index* total) {
  using Scan = cub::BlockScan<Index, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Index before = 0;
  for (unsigned start = 0; start < tiles; start += scan_threads) {
    const unsigned i = start + threadIdx.x;
    Index offset = 0;
    Index sum = 0;
    Scan(storage).ExclusiveSum(i < tiles ? tile_counts[i] : 0, offset, sum);
    if (i < tiles) {
      tile_counts[i] = before + offset;
    }
    before += sum;
    __syncthreads();  // The next step uses the same storage.
  }
  if (threadIdx.x == 0) {
    *total = before;
  }
}

/// Writes the marked items and their indices in input order: an item's slot is the number of marks
/// before it. The grid is that of `mark`, so each thread finds its own word again.
__global__ void __launch_bounds__(threads)
    write_marked(const float* input, const unsigned* marks, const Index* tile_offsets,
                 float* values, Index* indices) {
  const unsigned mine = marks[(blockIdx.x * threads) + threadIdx.x];
  // The slot of the first mark in this thread's word.
  Index my_offset = 0;
  cub::BlockScan<Index, threads>().ExclusiveSum(__popc(mine), my_offset);
  my_offset += tile_offsets[blockIdx.x];

  // The warp takes its words in turn, a lane a bit, so that reads and writes coalesce. All loads
  // come before the first store, so that they overlap.
  float items[warp_size];
  for (unsigned owner = 0; owner < warp_size; ++owner) {
    const unsigned word = __shfl_sync(whole_warp, mine, static_cast<int>(owner));
    items[owner] = ((word >> lane()) & 1) != 0 ? input[item_index(owner)] : 0;
  }
  for (unsigned owner = 0; owner < warp_size; ++owner) {
    const unsigned word = __shfl_sync(whole_warp, mine, static_cast<int>(owner));
    const Index slot = __shfl_sync(whole_warp, my_offset, static_cast<int>(owner)) +
                       __popc(word & ((1U << lane()) - 1));
    if (((word >> lane()) & 1) != 0) {
      values[slot] = items[owner];
      indices[slot] = item_index(owner);
    }
  }
}

void run(SelectProblem& problem, Trial& trial) {
  const auto* input = problem.input.as<const float>();
  const auto n = static_cast<Index>(problem.input.size);
  const unsigned tiles = n == 0 ? 1 : ((n - 1) / tile) + 1;
  auto* marks = trial.workspace().scratch<unsigned>("marks", std::size_t{tiles} * threads);
  auto* tile_counts = trial.workspace().scratch<Index>("tile_counts", tiles);
  Index* count = problem.device_count(trial);

  trial.measure([&] {
    mark<<<tiles, threads, 0, trial.stream()>>>(input, n, problem.threshold, marks, tile_counts);
    count_to_offsets<<<1, scan_threads, 0, trial.stream()>>>(tile_counts, tiles, count);
    write_marked<<<tiles, threads, 0, trial.stream()>>>(
        input, marks, tile_counts, problem.values.as<float>(), problem.indices.as<Index>());
  });
}

const RegisterVariant<SelectProblem> variant(
    {.name = "kernel", .api = "ballots into a bit mask, a scan, then a gather"}, run);

}  // namespace
}  // namespace cubscope::select_indexed_kernel
