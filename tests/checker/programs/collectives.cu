#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>
#include <cuda/std/functional>

#include "scenario.hpp"

// Threads that never arrive, and tiles that run past their allocation.

namespace scenario::collectives {
namespace {

template <class Collective>
__device__ typename Collective::TempStorage& storage_of(unsigned team = 0) {
  // A large one is a whole block's.
  __shared__
  typename Collective::TempStorage storage[sizeof(typename Collective::TempStorage) > 512 ? 1 : 8];
  return storage[team];
}

struct LowDigit {
  // NOLINTNEXTLINE(readability-identifier-naming): CUB's name.
  [[nodiscard]] __device__ static unsigned Digit(unsigned key) { return key % 4; }
};

/// Each class once, on as many lines from `every_line` on.
#define USE(team, operation, ...) cub::__VA_ARGS__(storage_of<cub::__VA_ARGS__>(team)).operation

constexpr int every_line = __LINE__ + 13;
constexpr int collective_count = 19;
__global__ void use_every_one(int* data, unsigned threads) {
  __shared__ int bins[4];
  int items[2] = {};
  int flags[2] = {};
  unsigned digits[2] = {};
  int starts[] = {static_cast<int>(threadIdx.x)};
  const cuda::std::less<> less;
  const unsigned team = threadIdx.x / 8;
  if (threadIdx.x >= threads) {
    return;
  }
  USE(0, Histogram(items, bins), BlockHistogram<int, 64, 2, 4, cub::BLOCK_HISTO_ATOMIC>);
  USE(0, Load(data, items), BlockLoad<int, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>);
  USE(0, FlagHeads(flags, items, less), BlockDiscontinuity<int, 64>);
  USE(0, BlockedToStriped(items, items), BlockExchange<int, 64, 2>);
  USE(0, InclusiveSum(items, items), BlockScan<int, 64>);
  flags[0] = USE(0, Sum(items), BlockReduce<int, 64>);
  USE(0, Store(data, items), BlockStore<int, 64, 2, cub::BLOCK_STORE_TRANSPOSE>);
  USE(team, Load(data, items), WarpLoad<int, 2, cub::WARP_LOAD_TRANSPOSE, 8>);
  USE(team, BlockedToStriped(items, items), WarpExchange<int, 2, 8>);
  USE(team, InclusiveSum(flags[0], flags[1]), WarpScan<int, 8>);
  items[0] += USE(team, Sum(flags[1]), WarpReduce<int, 8>);
  USE(team, Sort(items, less), WarpMergeSort<int, 2, 8>);
  USE(team, Store(data, items), WarpStore<int, 2, cub::WARP_STORE_TRANSPOSE, 8>);
  USE(0, SubtractLeft(items, flags, less), BlockAdjacentDifference<int, 64>);
  USE(0, Rotate(flags[0], items[0]), BlockShuffle<int, 64>);
  USE(0, RankKeys(digits, flags, LowDigit()), BlockRadixRank<64, 2, false>);
  cub::BlockRunLengthDecode<int, 64, 1, 2>(starts, starts).RunLengthDecode(items);
  USE(0, Sort(items, less), BlockMergeSort<int, 64, 2>);
  USE(0, Sort(items, 0, 4), BlockRadixSort<int, 64, 2>);
  data[threadIdx.x] = items[0];
}

SCENARIO(block_and_warp_legal_uses) {
  // All blocks write the same items.
  use_every_one<<<200, 64>>>(varying<int>(128), 64);
  use_every_one<<<1, 64>>>(positions(128), 64);
  check(cudaDeviceSynchronize());
}

SCENARIO(block_and_warp_threads_that_returned) {
  for (int line = every_line; line < every_line + collective_count; ++line) {
    expect("error block-shape: not all threads", __FILE__, line);
  }
  use_every_one<<<1, 64>>>(space<int>(128), 61);
  check(cudaDeviceSynchronize());
}

__global__ void rank_by_matching(int* out) {
  using Matching = cub::BlockRadixRankMatch<64, 2, false>;
  using Early = cub::BlockRadixRankMatchEarlyCounts<64, 5, false>;
  using Callback = cub::BlockRadixRankEmptyCallback<1>;
  unsigned keys[] = {threadIdx.x};
  int ranks[1] = {};
  int prefix[1] = {};
  const Callback callback;
  Matching(storage_of<Matching>())
      .RankKeys<unsigned, 1, LowDigit, Callback>(keys, ranks, LowDigit(), callback);
  out[threadIdx.x] = ranks[0];
  Early(storage_of<Early>()).RankKeys(keys, ranks, LowDigit(), prefix);
  out[64 + threadIdx.x] = ranks[0];
}

SCENARIO(block_legal_ranks_by_matching) { rank_by_matching<<<1, 64>>>(space<int>(128)); }

constexpr int one_block_line = __LINE__ + 3;
__global__ void scan_in_one_block(int* out, unsigned block, unsigned threads) {
  if (blockIdx.x == block && threadIdx.x < threads) {
    USE(0, InclusiveSum(1, out[threadIdx.x]), BlockScan<int, 64>);
  }
}

SCENARIO(block_legal_scan_in_one_block_of_many) {
  scan_in_one_block<<<10, 64>>>(space<int>(64), 4, 64);
}

SCENARIO(block_scan_that_lacks_a_warp_in_the_first_block) {
  expect("error block-shape: not all threads", __FILE__, one_block_line);
  scan_in_one_block<<<2, 64>>>(space<int>(64), 0, 32);
}

constexpr int tail_line = __LINE__ + 8;
__global__ void sum_with_a_tail(int* out, int count, bool says_how_many) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage storage;
  const int left = count - static_cast<int>(blockIdx.x * 256);
  if (static_cast<int>(threadIdx.x) >= left) {
    return;
  }
  const int sum = Reduce(storage).Sum(1, says_how_many ? left : 256);
  if (threadIdx.x == 0) {
    atomicAdd(out, sum);
  }
}

SCENARIO(block_tail_that_returns) {
  expect("error block-shape: not all threads of the block arrived", __FILE__, tail_line);
  sum_with_a_tail<<<100, 256>>>(space<int>(1), (99 * 256) + 96, false);
}

constexpr int load_line = __LINE__ + 3;
__global__ void copy_tile(const int* in, int* out, int valid_in, int valid_out) {
  int items[4] = {};
  cub::BlockLoad<int, 128, 4>().Load(in, items, valid_in);
  cub::BlockStore<int, 128, 4> store;
  valid_out == 512 ? store.Store(out, items) : store.Store(out, items, valid_out);
}

__global__ void in_the_first_lanes(int* data) {
  if (threadIdx.x < 7) {
    data[threadIdx.x] = USE(0, Sum(1), WarpReduce<int, 7>);
  } else if (threadIdx.x >= 16 && threadIdx.x < 19) {
    data[threadIdx.x] = USE(1, Sum(1, 3), WarpReduce<int, 16>);
  }
}

SCENARIO(block_legal_partial_tiles) {
  int* sum = space<int>(1);
  sum_with_a_tail<<<100, 256>>>(sum, (99 * 256) + 100, true);
  require(read(sum) == (99 * 256) + 100, "the sum is wrong");
  copy_tile<<<1, 128>>>(positions(120), space<int>(120), 120, 120);
  in_the_first_lanes<<<1, 32>>>(space<int>(32));
}

SCENARIO(block_load_with_too_few_threads) {
  expect("error block-shape: declared for 128 threads, but the kernel was launched with 64",
         __FILE__, load_line);
  expect("error block-shape: launched with 64", __FILE__, load_line + 1);
  copy_tile<<<1, 64>>>(positions(512), space<int>(512), 512, 512);
}

SCENARIO(block_tiles_past_their_allocation) {
  expect("error out-of-bounds: 512 items, but their allocation ends after 120", __FILE__,
         load_line + 1);
  copy_tile<<<1, 128>>>(positions(512), space<int>(120), 512, 512);
  expect("error out-of-bounds: 130 items, but their allocation ends after 120", __FILE__,
         load_line);
  copy_tile<<<1, 128>>>(positions(120), space<int>(512), 130, 512);
}

SCENARIO(block_legal_tiles_at_a_reused_address) {
  for (const int count : {120, 128, 100, 128}) {
    int* data = nullptr;
    check(cudaMalloc(&data, count * sizeof(int)));
    copy_tile<<<1, 128>>>(data, data, count, count);
    check(cudaFree(data));
  }
}

}  // namespace
}  // namespace scenario::collectives
