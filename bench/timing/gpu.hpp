#pragma once

#include <cstddef>

#include "bench/timing/clock_monitor.hpp"
#include "gpu/cuda_handles.hpp"
#include "gpu/executor.hpp"
#include "gpu/guarded_buffer.hpp"
#include "reports/model/context.hpp"

namespace cubscope {

/// Throws if there is no driver or no GPU.
int count_gpus();

/// The GPU that this process measures on. Making one makes it current.
class Gpu {
 public:
  /// Throws if it cannot run this build's kernels.
  explicit Gpu(int index);

  [[nodiscard]] Executor executor() const { return Executor::device(stream_.get()); }
  [[nodiscard]] const GpuInfo& info() const { return info_; }
  [[nodiscard]] const cudaDeviceProp& properties() const { return properties_; }
  [[nodiscard]] const ClockMonitor& clock_monitor() const { return clock_monitor_; }

  /// Evicts L2 by reading. Writing would leave dirty lines for the timed kernel to write back.
  void flush_cache() const;

 private:
  cudaDeviceProp properties_;
  GpuInfo info_;
  Stream stream_;
  ClockMonitor clock_monitor_;
  GuardedBuffer flush_data_;
  GuardedBuffer flush_sum_;
};

/// The host's, if `gpu` is null.
inline Executor executor_of(const Gpu* gpu) {
  return gpu != nullptr ? gpu->executor() : Executor::host();
}

}  // namespace cubscope
