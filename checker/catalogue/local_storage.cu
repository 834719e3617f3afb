#include <cub/block/block_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::local_storage {
namespace {

constexpr int threads = 128;
using Reduce = cub::BlockReduce<int, threads>;

template <class Storage>
__device__ int block_sum(Storage storage, int item) {
  return Reduce(storage).Sum(item);
}

template <class Storage>
__global__ void count_threads(int* count) {
  __shared__ Reduce::TempStorage storage;
  const int sum = block_sum<Storage>(storage, 1);
  if (threadIdx.x == 0) {
    *count = sum;
  }
}

template <class Storage>
void reduce(Fixture& fixture) {
  auto* count = fixture.allocate<int>("count", 1);
  count_threads<Storage><<<1, threads>>>(count);
  check_launch("launching the reduction");
  fixture.expect(count, {threads});
}

const Entry entry({
    .name = "local-storage",
    .rule = Rule::block_shape,
    .symptom = "A block's sum is that of its first warp, or garbage.",
    .cause = "A helper takes the TempStorage by value. Each thread then has a copy of its own, and "
             "the warps exchange nothing.",
    .fix = "Pass the __shared__ TempStorage by reference.",
    .wrong = reduce<Reduce::TempStorage>,
    .fixed = reduce<Reduce::TempStorage&>,
});

}  // namespace
}  // namespace cubscope::misuse::local_storage
