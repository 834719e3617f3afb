#pragma once

#include <memory>
#include <optional>
#include <string>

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

}  // namespace cubscope
