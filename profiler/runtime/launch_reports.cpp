// The profiler's library as `run --kernels` uses it: loaded by cubscope itself, with no callbacks.

#include <exception>
#include <stdexcept>
#include <string>

#include "core/kernel_launch.hpp"
#include "profiler/runtime/kernel_times.hpp"

namespace cubscope {
namespace {

KernelLaunch launch_of(const KernelActivity& kernel) {
  if (!has_ended(kernel)) {
    throw std::runtime_error("CUPTI has no time for a kernel");
  }
  return {.start_ns = kernel.start,
          .end_ns = kernel.end,
          .blocks =
              static_cast<std::uint64_t>(std::int64_t{kernel.gridX} * kernel.gridY * kernel.gridZ),
          .threads = kernel.blockX * kernel.blockY * kernel.blockZ,
          .registers = kernel.registersPerThread,
          .static_shared_bytes = kernel.staticSharedMemory,
          .dynamic_shared_bytes = kernel.dynamicSharedMemory,
          .local_bytes = static_cast<int>(kernel.localMemoryPerThread)};
}

}  // namespace
}  // namespace cubscope

extern "C" cubscope::ReportLaunches cubscope_report_launches;

extern "C" const char* cubscope_report_launches(cubscope::TakeLaunch* take, void* taker) {
  using namespace cubscope;
  static bool has_started = false;
  static std::string failure;
  try {
    if (!has_started) {
      start_timing_kernels();
      has_started = true;
    }
    collect_kernel_activity(true, [&](const KernelActivity& kernel) {
      take(taker, symbol_of(kernel), launch_of(kernel));
    });
    return nullptr;
  } catch (const std::exception& error) {
    failure = error.what();
    return failure.c_str();
  }
}
