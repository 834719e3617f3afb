#include <cub/block/block_reduce.cuh>
#include <cub/block/block_store.cuh>
#include <cubscope/pool.hpp>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::absent_threads {
namespace {

constexpr int threads = 256;
using Reduce = cub::BlockReduce<int, threads>;

/// Counts the items of each of two tiles, of which the second is partial.
template <bool returns_early>
__global__ void count_tiles(int n, int* counts) {
  __shared__ Reduce::TempStorage storage;
  for (int tile = 0; tile < 2; ++tile) {
    const bool has_item = (tile * threads) + static_cast<int>(threadIdx.x) < n;
    if (returns_early && !has_item) {
      return;
    }
    const int count = Reduce(storage).Sum(has_item ? 1 : 0);
    if (threadIdx.x == 0) {
      counts[tile] = count;
    }
    __syncthreads();
  }
}

template <bool returns_early>
void count(Fixture& fixture) {
  auto* counts = fixture.allocate<int>("counts", 2);
  count_tiles<returns_early><<<1, threads>>>(threads + 96, counts);
  check_launch("launching the count");
  fixture.expect(counts, {threads, 96});
}

const Entry early_return({
    .name = "early-return",
    .rule = Rule::block_shape,
    .symptom = "The sum of the last block is too large.",
    .cause =
        "Threads past the end have returned, so their warps' parts are whatever the storage held.",
    .fix = "Let every thread make the call, with 0 where it has no item.",
    .wrong = count<true>,
    .fixed = count<false>,
});

template <bool is_shared_out>
__global__ void normalise(float* shares) {
  __shared__ Reduce::TempStorage storage;
  __shared__ int total;
  const int sum = Reduce(storage).Sum(1);
  if (threadIdx.x == 0) {
    total = sum;
  }
  __syncthreads();
  shares[threadIdx.x] = 1.0F / static_cast<float>(is_shared_out ? total : sum);
}

template <bool is_shared_out>
void divide(Fixture& fixture) {
  auto* shares = fixture.allocate<float>("shares", threads);
  normalise<is_shared_out><<<1, threads>>>(shares);
  check_launch("launching the division");
  fixture.expect(shares, std::vector<float>(threads, 1.0F / threads));
}

const Entry result_in_one_thread({
    .name = "result-in-thread-0",
    .rule = Rule::value,
    .symptom = "Items that are divided by their block's sum are too large, all but the first.",
    .cause = "Only thread 0 gets the result of a BlockReduce. The others get partial sums.",
    .fix = "Let thread 0 put it in shared memory, and read it there after a barrier.",
    .wrong = divide<false>,
    .fixed = divide<true>,
});

__global__ void store_ones(int* out, int valid) {
  int ones[] = {1, 1, 1, 1};
  cub::BlockStore<int, 128, 4>().Store(out, ones, valid);
}

void store(Fixture& fixture, int valid) {
  auto* out = fixture.allocate<int>("out", 120);
  // Its guard zones are part of its allocation.
  checked::pool_allocated(out, 120 * sizeof(int));
  store_ones<<<1, 128>>>(out, valid);
  check_launch("launching the store");
  fixture.expect(out, std::vector<int>(120, 1));
}

const Entry whole_tile({
    .name = "whole-last-tile",
    .rule = Rule::out_of_bounds,
    .symptom = "What lies after the output has changed.",
    .cause = "BlockStore writes a whole tile of 512 items, unless it is told how many are valid.",
    .fix = "Pass the number of valid items.",
    .wrong = [](Fixture& fixture) { store(fixture, 512); },
    .fixed = [](Fixture& fixture) { store(fixture, 120); },
});

}  // namespace
}  // namespace cubscope::misuse::absent_threads
