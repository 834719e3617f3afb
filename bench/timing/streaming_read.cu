#include "bench/timing/streaming_read.hpp"

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <numeric>

#include "gpu/cuda_error.hpp"

namespace cubscope {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned loads_per_thread = 4;
constexpr unsigned tile = threads * loads_per_thread;

/// Reads every byte once, a tile of 16-byte vectors a block. The sum keeps the loads alive and lets
/// them be checked. Each block writes its own, so that nothing needs clearing and no atomics queue
/// up; blocks past `last_sum` overwrite that one.
template <Eviction eviction>
__global__ void __launch_bounds__(threads)
    sum_words(const uint4* vectors, std::size_t bytes, std::uint32_t* sums, unsigned last_sum) {
  const std::size_t count = bytes / sizeof(uint4);
  const std::size_t first = (std::size_t{blockIdx.x} * tile) + threadIdx.x;
  // Issue all loads before using any, so that they are in flight together.
  uint4 loaded[loads_per_thread];
  for (unsigned load = 0; load < loads_per_thread; ++load) {
    const std::size_t i = first + (std::size_t{load} * threads);
    if constexpr (eviction == Eviction::first) {
      loaded[load] = i < count ? __ldcs(vectors + i) : uint4{};
    } else {
      loaded[load] = i < count ? vectors[i] : uint4{};
    }
  }
  std::uint32_t sum = 0;
  // The first threads of the grid take the bytes after the last whole vector, one each.
  if (first < bytes % sizeof(uint4)) {
    sum = reinterpret_cast<const std::uint8_t*>(vectors + count)[first] << (8 * (first % 4));
  }
  for (const uint4 vector : loaded) {
    sum += vector.x + vector.y + vector.z + vector.w;
  }
  sum = cub::BlockReduce<std::uint32_t, threads>().Sum(sum);
  if (threadIdx.x == 0) {
    sums[min(blockIdx.x, last_sum)] = sum;
  }
}

}  // namespace

std::size_t streaming_read_sums(Executor executor, std::size_t bytes) {
  return executor.on_device() ? ((std::max<std::size_t>(bytes, 1) - 1) / sizeof(uint4) / tile) + 1
                              : 1;
}

void streaming_read(Executor executor, Array input, Array sums, Eviction eviction) {
  if (executor.on_device()) {
    const auto kernel =
        eviction == Eviction::first ? sum_words<Eviction::first> : sum_words<Eviction::normal>;
    kernel<<<streaming_read_sums(executor, input.bytes()), threads, 0, executor.stream()>>>(
        input.as<const uint4>(), input.bytes(), sums.as<std::uint32_t>(),
        static_cast<unsigned>(sums.size - 1));
    check_launch("launching a streaming read");
  } else {
    const auto* words = input.as<const std::uint32_t>();
    *sums.as<std::uint32_t>() = std::reduce(words, words + (input.bytes() / sizeof(*words)));
  }
}

}  // namespace cubscope
