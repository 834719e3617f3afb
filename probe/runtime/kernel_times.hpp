#pragma once

#include <cupti.h>

#include <functional>

#include "probe/profile/recorder.hpp"

// The time of every kernel of the process, from CUPTI's activity records. CUPTI has one taker of
// those, so these are functions and not a class.

namespace cubscope {

/// Throws `std::runtime_error` with CUPTI's word for the status.
void check_cupti(CUptiResult status, const char* action);

void start_timing_kernels();

/// On the clock of those times.
Nanoseconds cupti_now();

using TakeKernel = std::function<void(const char* symbol, std::uint32_t device, const KernelRun&)>;

/// Gives `take` the kernels that have ended since the last call; if `is_last`, the others too.
void collect_kernel_times(bool is_last, const TakeKernel& take);

}  // namespace cubscope
