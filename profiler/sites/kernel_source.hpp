#pragma once

#include <string>

#include "bench/timing/kernel_trace.hpp"

namespace cubscope {

/// The kernels of the process that calls it, which loads the profiler's `library` only then.
KernelSource kernels_from_profiler(std::string library);

}  // namespace cubscope
