#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/kernel_launch.hpp"
#include "reports/model/kernels.hpp"

// From the launches that CUPTI saw to the kernels of a result.

namespace cubscope {

struct TracedKernel {
  std::string symbol;
  std::string name;
  KernelLaunch launch;
};

/// The kernels of one call.
using Trace = std::vector<TracedKernel>;

/// Gives the kernels since it was last called; the GPU is idle. Throws `Declined` if it cannot.
using KernelSource = std::function<Trace()>;

/// How long any kernel ran. Gaps do not count, and overlaps count once.
double busy_microseconds(Trace trace);

/// The most that can run at once, by the toolkit's calculator.
std::optional<Occupancy> occupancy_of(const KernelLaunch& launch, const cudaDeviceProp& device);

/// The kernels of the last call in the order of their start, with median times over all `calls`.
std::vector<KernelRecord> summarise_kernels(const std::vector<Trace>& calls,
                                            const cudaDeviceProp& device);

}  // namespace cubscope
