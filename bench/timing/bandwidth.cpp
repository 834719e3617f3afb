#include "bench/timing/bandwidth.hpp"

#include <stdexcept>
#include <vector>

#include "bench/data/workspace.hpp"
#include "bench/timing/streaming_read.hpp"
#include "bench/timing/timer.hpp"
#include "reports/model/statistics.hpp"
#include "validators/contents.hpp"

namespace cubscope {
namespace {

double median_seconds(const Gpu* gpu, const Action& launch) {
  // Loads the kernel and touches the pages.
  launch();
  const auto timer = make_timer(gpu, Cache::cold, TimingMode::held, launch);
  std::vector<double> seconds(5);
  for (double& sample : seconds) {
    sample = timer->time([] {}).microseconds * 1e-6;
  }
  return median(seconds);
}

}  // namespace

Bandwidth measure_bandwidth(const Gpu* gpu, std::size_t bytes) {
  const Executor executor = executor_of(gpu);
  Workspace workspace(executor, 0);
  const std::size_t words = bytes / 16 * 2;
  const Array source = workspace.input("source", KeyType::u64, words, Distribution::uniform);
  const Array target = workspace.output("target", KeyType::u64, words);
  const Array sums =
      workspace.output("sums", KeyType::u32, streaming_read_sums(executor, source.bytes()));

  const double read_seconds = median_seconds(gpu, [&] { streaming_read(executor, source, sums); });
  const double copy_seconds =
      median_seconds(gpu, [&] { executor.copy(target.data, source.data, source.bytes()); });

  if (!check_word_sum(executor, source, sums).empty() ||
      checksum(executor, target) != checksum(executor, source)) {
    throw std::runtime_error("a plain read or copy of memory gave a wrong result");
  }
  const auto size = static_cast<double>(source.bytes());
  return {size / read_seconds, 2 * size / copy_seconds};
}

}  // namespace cubscope
