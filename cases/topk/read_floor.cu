#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "cases/topk/problem.hpp"

namespace cubscope {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned loads_per_thread = 4;
constexpr unsigned tile = threads * loads_per_thread;

/// A sum for each block, so that nothing needs clearing and no atomics queue up. Loads that
/// are first to be evicted read about 2% faster than plain ones.
__global__ void __launch_bounds__(threads)
    sum_words(const uint4* vectors, std::size_t bytes, std::uint32_t* sums) {
  const std::size_t count = bytes / sizeof(uint4);
  const std::size_t first = (std::size_t{blockIdx.x} * tile) + threadIdx.x;
  uint4 loaded[loads_per_thread];
  for (unsigned load = 0; load < loads_per_thread; ++load) {
    const std::size_t i = first + (std::size_t{load} * threads);
    loaded[load] = i < count ? __ldcs(vectors + i) : uint4{};
  }
  std::uint32_t sum = 0;
  if (first < bytes % sizeof(uint4)) {
    sum = reinterpret_cast<const std::uint8_t*>(vectors + count)[first] << (8 * (first % 4));
  }
  for (const uint4 vector : loaded) {
    sum += vector.x + vector.y + vector.z + vector.w;
  }
  sum = cub::BlockReduce<std::uint32_t, threads>().Sum(sum);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
  }
}

void run(TopKProblem& problem, Trial& trial) {
  const std::size_t bytes = problem.input.bytes();
  const std::size_t blocks = ((std::max<std::size_t>(bytes, 1) - 1) / sizeof(uint4) / tile) + 1;
  problem.word_sums = trial.workspace().output("word_sums", KeyType::u32, blocks);
  trial.measure([&] {
    sum_words<<<blocks, threads, 0, trial.stream()>>>(problem.input.as<const uint4>(), bytes,
                                                      problem.word_sums.as<std::uint32_t>());
  });
}

Work reading(const Params& params) {
  const double items = topk_items(params);
  return {items, items * static_cast<double>(byte_width(params.type())), Ceiling::read};
}

const RegisterVariant<TopKProblem> variant(
    {.name = "read_floor", .api = "a kernel that only reads the input", .floor = reading}, run);

}  // namespace
}  // namespace cubscope
