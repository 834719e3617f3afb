#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <memory>
#include <vector>

// Users' kernels over 2^24 items, which measure.py builds with the checker and without. It prints
// the name of each, and the median microseconds of a launch.

namespace {

constexpr int n = 1 << 24;
constexpr int threads = 256;
constexpr int items = 4;

__global__ void block_sums(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, threads>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(in[(blockIdx.x * threads) + threadIdx.x]);
  if (threadIdx.x == 0) {
    out[blockIdx.x] = sum;
  }
}

__global__ void warp_sums(const int* in, int* out) {
  using Reduce = cub::WarpReduce<int>;
  __shared__ Reduce::TempStorage storage[threads / 32];
  const unsigned i = (blockIdx.x * threads) + threadIdx.x;
  const int sum = Reduce(storage[threadIdx.x / 32]).Sum(in[i]);
  if (i % 32 == 0) {
    out[i / 32] = sum;
  }
}

template <bool sorts>
__global__ void tiles(const int* in, int* out) {
  using Load = cub::BlockLoad<int, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, threads, items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, threads>;
  using Sort = cub::BlockRadixSort<int, threads, items>;
  __shared__ union {
    Load::TempStorage load;
    Store::TempStorage store;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } storage;
  const unsigned first = blockIdx.x * threads * items;
  int mine[items];
  Load(storage.load).Load(in + first, mine);
  __syncthreads();
  if constexpr (sorts) {
    Sort(storage.sort).Sort(mine);
  } else {
    Scan(storage.scan).InclusiveSum(mine, mine);
  }
  __syncthreads();
  Store(storage.store).Store(out + first, mine);
}

bool time(const char* name, void (*kernel)(const int*, int*), int blocks, int* data) {
  constexpr int launches = 20;
  std::vector<double> times(21);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int launch = 0; launch < launches; ++launch) {
      kernel<<<blocks, threads>>>(data, data + n);
    }
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) {
      return false;
    }
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
               .count() /
           launches;
  }
  std::ranges::sort(times);
  std::printf("%s\t%f\n", name, times[times.size() / 2]);
  return true;
}

}  // namespace

int main() {
  int* data = nullptr;
  if (cudaMalloc(&data, sizeof(int) * 2 * n) != cudaSuccess) {
    return 1;
  }
  const std::unique_ptr<int, cudaError_t (*)(void*)> owner(data, cudaFree);
  const bool all_ran =
      cudaMemset(data, 1, sizeof(int) * n) == cudaSuccess &&
      time("`BlockReduce`, an item a thread", block_sums, n / threads, data) &&
      time("`WarpReduce`, an item a thread", warp_sums, n / threads, data) &&
      time("`BlockLoad`, `BlockScan`, `BlockStore`", tiles<false>, n / threads / items, data) &&
      time("`BlockLoad`, `BlockRadixSort`, `BlockStore`", tiles<true>, n / threads / items, data);
  return all_ran ? 0 : 1;
}
