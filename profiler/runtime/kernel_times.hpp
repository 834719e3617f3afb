#pragma once

#include <functional>

#include "probe/cupti.hpp"
#include "profiler/runtime/recorder.hpp"

// The time of every kernel of the process, from CUPTI's activity records. CUPTI has one taker of
// those, so these are functions and not a class.

namespace cubscope {

/// Throws `std::runtime_error` with CUPTI's word for the status.
void check_cupti(CUptiResult status, const char* action);

void start_timing_kernels();

/// On the clock of those times.
Nanoseconds cupti_now();

/// Later versions only add to it.
using KernelActivity = CUpti_ActivityKernel9;

inline bool has_ended(const KernelActivity& kernel) {
  return kernel.start != 0 && kernel.end >= kernel.start;
}

inline const char* symbol_of(const KernelActivity& kernel) {
  return kernel.name != nullptr ? kernel.name : "";
}

/// Gives `take` the kernels that have ended since the last call; if `is_last`, the others too.
void collect_kernel_activity(bool is_last, const std::function<void(const KernelActivity&)>& take);

using TakeKernel = std::function<void(const char* symbol, std::uint32_t device, const KernelRun&)>;

/// The same, in the terms of a profile.
void collect_kernel_times(bool is_last, const TakeKernel& take);

}  // namespace cubscope
