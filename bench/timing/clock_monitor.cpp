#include "bench/timing/clock_monitor.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <utility>

// Some toolkit packages lack nvml.h, so the few constants needed stand here.

namespace cubscope {
namespace {

constexpr int nvml_success = 0;
constexpr int nvml_clock_sm = 1;

/// Idleness and clocks that an administrator has fixed are reasons too, but are not throttling.
constexpr std::array<std::pair<unsigned long long, const char*>, 5> throttle_reasons{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x10, "sync boost"},
    {0x20 | 0x40, "temperature"},
    {0x80, "power brake"},
}};

}  // namespace

template <class... Arguments>
bool ClockMonitor::call(const char* function, Arguments... arguments) const {
  void* symbol = library_ ? dlsym(library_.get(), function) : nullptr;
  return symbol != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == nvml_success;
}

ClockMonitor::ClockMonitor(const std::string& pci_bus_id, const char* library)
    : library_(dlopen(library, RTLD_NOW | RTLD_NODELETE), dlclose),
      initialised_(call("nvmlInit_v2")) {
  if (!initialised_ || !call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &device_)) {
    device_ = nullptr;
  }
}

ClockMonitor::~ClockMonitor() {
  if (initialised_) {
    call("nvmlShutdown");
  }
}

std::optional<std::string> ClockMonitor::driver_version() const {
  std::array<char, 80> version{};
  if (device_ == nullptr ||
      !call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()})) {
    return std::nullopt;
  }
  return version.data();
}

void ClockMonitor::observe(std::optional<Clocks>& clocks) const {
  unsigned mhz = 0;
  unsigned long long reasons = 0;
  if (device_ == nullptr || !call("nvmlDeviceGetClockInfo", device_, nvml_clock_sm, &mhz) ||
      !call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons)) {
    return;
  }
  if (!clocks) {
    clocks = Clocks{mhz, mhz, {}};
  }
  clocks->sm_mhz_min = std::min(clocks->sm_mhz_min, mhz);
  clocks->sm_mhz_max = std::max(clocks->sm_mhz_max, mhz);
  for (const auto& [mask, name] : throttle_reasons) {
    if ((reasons & mask) != 0 && std::ranges::count(clocks->throttled_by, name) == 0) {
      clocks->throttled_by.emplace_back(name);
    }
  }
}

}  // namespace cubscope
