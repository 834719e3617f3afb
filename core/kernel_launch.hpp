#pragma once

#include <cstdint>

namespace cubscope {

/// One run of a kernel, as CUPTI recorded it.
struct KernelLaunch {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t blocks = 0;
  int threads = 0;    ///< A block.
  int registers = 0;  ///< A thread.
  int static_shared_bytes = 0;
  int dynamic_shared_bytes = 0;
  int local_bytes = 0;  ///< A thread.
};

using TakeLaunch = void(void* taker, const char* symbol, const KernelLaunch& launch);

/// What the profiler's library exports for `run --kernels`. It gives `take` the kernels since the
/// last call, which have all ended, and returns null or the cause of a failure.
using ReportLaunches = const char*(TakeLaunch* take, void* taker);

}  // namespace cubscope
