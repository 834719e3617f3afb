#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "scenario.hpp"

namespace scenario::blocks {
namespace {

using Reduce = cub::BlockReduce<int, 64>;
using Scan = cub::BlockScan<int, 32, cub::BLOCK_SCAN_RAKING, 2>;
using Sort = cub::BlockRadixSort<int, 64, 2>;

constexpr int reduce_line = __LINE__ + 3;
__global__ void reduce(int* out, int valid) {
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(1, valid);
  if (threadIdx.x == 0) {
    *out = sum;
  }
}

constexpr int local_line = __LINE__ + 3;
__global__ void reduce_in_local_storage(int* out) {
  Reduce::TempStorage storage;
  *out = Reduce(storage).Sum(*out);
}

constexpr int scan_line = __LINE__ + 3;
__global__ void scan(int* out) {
  extern __shared__ Scan::TempStorage dynamic_storage[];
  Scan(*dynamic_storage).InclusiveSum(1, out[(threadIdx.y * blockDim.x) + threadIdx.x]);
}

constexpr int sort_line = __LINE__ + 3;
__global__ void sort(int* out) {
  int keys[] = {out[threadIdx.x], 0};
  Sort().Sort(keys);
  out[threadIdx.x] = keys[0];
}

SCENARIO(block_legal_launches) {
  int* out = space<int>(64);
  scan<<<3, dim3(32, 2), sizeof(Scan::TempStorage)>>>(out);
  require(read(out + 63) == 64, "the scan is wrong");
  reduce<<<3, 64>>>(out, 64);
  require(read(out) == 64, "the reduction is wrong");
  reduce<<<1, 32>>>(out, 32);
  sort<<<1, 64>>>(out);
  check(cudaDeviceSynchronize());
}

SCENARIO(block_wrong_shapes) {
  int* out = space<int>(64);
  expect("error block-shape: declared for 64 threads, but the kernel was launched with 32",
         __FILE__, reduce_line);
  reduce<<<1000, 32>>>(out, 64);
  expect("error block-shape: declared for 32x2x1", __FILE__, scan_line);
  scan<<<1, 64, sizeof(Scan::TempStorage)>>>(out);
  expect("error block-shape: launched with 32", __FILE__, sort_line);
  sort<<<1, 32>>>(out);
}

SCENARIO(block_local_storage) {
  expect("error block-shape: not shared by the block", __FILE__, local_line);
  reduce_in_local_storage<<<1, 64>>>(space<int>(1));
}

SCENARIO(block_storage_missing_from_the_launch) {
  expect("error block-shape: but the launch gave 0", __FILE__, scan_line);
  scan<<<1, dim3(32, 2)>>>(space<int>(64));
}

SCENARIO(block_wrong_shape_in_a_graph) {
  int* out = space<int>(1);
  expect("error block-shape: launched with 32", __FILE__, reduce_line);
  run_as_graph([&](cudaStream_t stream) { reduce<<<1, 32, 0, stream>>>(out, 64); });
}

SCENARIO(block_wrong_shape_after_a_reset) {
  reduce<<<1, 64>>>(space<int>(1), 64);
  reset_device();
  expect("error block-shape: launched with 32", __FILE__, reduce_line);
  reduce<<<1, 32>>>(space<int>(1), 64);
}

}  // namespace
}  // namespace scenario::blocks
