#include "tools/cli/profile_preflight.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include "bench/run/process.hpp"
#include "core/text.hpp"
#include "core/usage_error.hpp"
#include "tools/cli/locations.hpp"

namespace cubscope {
namespace {

/// Asks the driver alone: the program may suit a driver or a card that this build does not.
std::optional<std::string> why_there_is_no_gpu() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) {
    return "no NVIDIA driver is installed";
  }
  const auto init = reinterpret_cast<decltype(&cuInit)>(dlsym(driver, "cuInit"));
  const auto explain =
      reinterpret_cast<decltype(&cuGetErrorString)>(dlsym(driver, "cuGetErrorString"));
  if (init == nullptr || explain == nullptr) {
    return "libcuda.so.1 is not NVIDIA's driver";
  }
  const CUresult status = init(0);
  if (status == CUDA_SUCCESS) {
    return std::nullopt;
  }
  const char* cause = nullptr;
  return explain(status, &cause) == CUDA_SUCCESS ? cause
                                                 : concat("cuInit gave ", static_cast<int>(status));
}

}  // namespace

void require_gpu_and_probe() {
  const std::string probe = locations::profiler();
  // In a child, since CUDA would not survive this process's later forks.
  Process child([&](const Process::Send& send) {
    if (const std::optional<std::string> cause = why_there_is_no_gpu()) {
      send(concat("there is no usable GPU: ", *cause, '\n'));
    } else if (dlopen(probe.c_str(), RTLD_NOW) == nullptr) {
      // The driver would skip it, and say nothing.
      send(concat("the probe did not load: ", dlerror(), '\n'));
    } else {
      send("\n");
    }
  });
  const std::vector<std::string> lines = child.receive(Seconds(120)).lines;
  if (lines.empty() || !lines.front().empty()) {
    throw UsageError(concat("no profile, and the program was not run: ",
                            lines.empty()
                                ? "a trial of the driver and the probe " + child.end().describe()
                                : lines.front()));
  }
}

}  // namespace cubscope
