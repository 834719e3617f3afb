#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "gpu/cuda_handles.hpp"
#include "gpu/executor.hpp"
#include "gpu/guarded_buffer.hpp"
#include "reports/model/context.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

/// Reads a GPU's clock and the reasons it is held down, through NVML. NVML comes with the driver,
/// so it is loaded at run time; without it there are no readings.
class ClockMonitor {
 public:
  explicit ClockMonitor(const std::string& pci_bus_id, const char* library = "libnvidia-ml.so.1");
  ClockMonitor(const ClockMonitor&) = delete;
  ClockMonitor& operator=(const ClockMonitor&) = delete;
  ~ClockMonitor();

  [[nodiscard]] std::optional<std::string> driver_version() const;

  /// Takes a reading and widens `clocks` by it.
  void observe(std::optional<Clocks>& clocks) const;

 private:
  /// Whether NVML has the function and it succeeded.
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  std::unique_ptr<void, int (*)(void*)> library_;
  bool initialised_ = false;
  void* device_ = nullptr;
};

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
