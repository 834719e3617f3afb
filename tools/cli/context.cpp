#include "tools/cli/context.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

#include "bench/run/build_info.hpp"
#include "bench/run/google_benchmark.hpp"
#include "bench/timing/gpu.hpp"

namespace cubscope {

Context basic_context(const std::vector<std::string>& command_line) {
  return {
      .date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr))),
      .executable = command_line.front(),
      .arguments = {command_line.begin() + 1, command_line.end()},
      .host = host_info(),
      .build = build_info(),
      .suite = "none",
      .cache = "none",
  };
}

Context context_with_gpu(const std::vector<std::string>& command_line) {
  Context context = basic_context(command_line);
  try {
    context.gpu_count = count_gpus();
    context.gpu = Gpu(0).info();
    // A GPU in exclusive mode would be closed to the processes that follow.
    check_cuda(cudaDeviceReset(), "releasing the GPU");
  } catch (const std::exception& error) {
    context.no_gpu_reason = error.what();
  }
  return context;
}

}  // namespace cubscope
