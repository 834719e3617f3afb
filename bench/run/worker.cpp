#include "bench/run/worker.hpp"

#include <algorithm>
#include <exception>
#include <memory>

#include "bench/run/configuration_runner.hpp"
#include "bench/run/nvtx_range.hpp"
#include "bench/timing/bandwidth.hpp"
#include "bench/timing/gpu.hpp"

namespace cubscope {
namespace {

// Far beyond the caches, and long enough on a GPU that the launch costs under 1%.
constexpr std::size_t gpu_bandwidth_bytes = std::size_t{2} << 30;
constexpr std::size_t host_bandwidth_bytes = std::size_t{128} << 20;

std::unique_ptr<Gpu> open_gpu(int device, Context& context) {
  if (context.no_gpu_reason) {
    return nullptr;
  }
  try {
    context.gpu_count = count_gpus();
    auto gpu = std::make_unique<Gpu>(device);
    context.gpu = gpu->info();
    return gpu;
  } catch (const std::exception& error) {
    if (!context.gpu) {
      context.no_gpu_reason = error.what();
    }
    return nullptr;
  }
}

void measure_ceilings(std::span<const Configuration> configurations, const Gpu* gpu,
                      Context& context) {
  const auto runs_in = [&](Space space) {
    return std::ranges::any_of(configurations, [&](const Configuration& configuration) {
      return configuration.variant->space == space && !configuration.invalid;
    });
  };
  const NvtxRange range("bandwidth");
  // An empty plan asks about the GPU alone.
  if (gpu != nullptr && !context.gpu_bandwidth &&
      (configurations.empty() || runs_in(Space::device))) {
    const std::size_t bytes = std::min(gpu_bandwidth_bytes, gpu->executor().available_bytes() / 4);
    context.gpu_bandwidth = measure_bandwidth(gpu, bytes);
  }
  if (!context.host_bandwidth && runs_in(Space::host)) {
    context.host_bandwidth = measure_bandwidth(nullptr, host_bandwidth_bytes);
  }
}

}  // namespace

void work(std::span<const Configuration> configurations, const RunOptions& options, Context context,
          const std::function<void(const Results&)>& send) {
  const std::unique_ptr<Gpu> gpu = open_gpu(options.device, context);
  if (!options.profile) {
    measure_ceilings(configurations, gpu.get(), context);
  }
  send({context});

  for (const Configuration& configuration : configurations) {
    const Outcome outcome = run_configuration(configuration, options, context, gpu.get());
    Results message{context, {outcome.entry}};
    for (const Finding& finding : outcome.findings) {
      message.findings.push_back({configuration.name, finding});
    }
    send(message);
    if (message.has_failure()) {
      return;
    }
  }
}

}  // namespace cubscope
