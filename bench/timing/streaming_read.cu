#include "bench/timing/streaming_read.hpp"

#include <cuda/atomic>
#include <numeric>

#include "validators/cuda_error.hpp"

namespace cubscope {
namespace {

constexpr unsigned threads = 512;
constexpr unsigned loads_per_thread = 8;
constexpr unsigned tile = threads * loads_per_thread;

__global__ void __launch_bounds__(threads)
    sum_tiles(const ulonglong2* data, std::size_t count, std::uint64_t* sum) {
  // All of a thread's loads are in flight before it uses the first.
  ulonglong2 loaded[loads_per_thread];
  const std::size_t first = (std::size_t{blockIdx.x} * tile) + threadIdx.x;
  for (unsigned load = 0; load < loads_per_thread; ++load) {
    const std::size_t i = first + (std::size_t{load} * threads);
    loaded[load] = i < count ? data[i] : ulonglong2{};
  }
  std::uint64_t total = 0;
  for (const ulonglong2 pair : loaded) {
    total += pair.x + pair.y;
  }

  // One atomic a block: more would queue up at the one address.
  __shared__ std::uint64_t warp_totals[threads / 32];
  for (int distance = 16; distance > 0; distance /= 2) {
    total += __shfl_xor_sync(~0U, total, distance);
  }
  if (threadIdx.x % 32 == 0) {
    warp_totals[threadIdx.x / 32] = total;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    total = 0;
    for (const std::uint64_t warp_total : warp_totals) {
      total += warp_total;
    }
    cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(*sum).fetch_add(
        total, cuda::memory_order_relaxed);
  }
}

}  // namespace

void streaming_read(Executor executor, const std::uint64_t* data, std::size_t words,
                    std::uint64_t* sum) {
  if (!executor.on_device()) {
    *sum = std::reduce(data, data + words, *sum);
    return;
  }
  const std::size_t pairs = words / 2;
  sum_tiles<<<static_cast<unsigned>((pairs / tile) + 1), threads, 0, executor.stream()>>>(
      reinterpret_cast<const ulonglong2*>(data), pairs, sum);
  check_launch("launching a streaming read");
}

}  // namespace cubscope
