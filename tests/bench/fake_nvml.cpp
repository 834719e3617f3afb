// Stands in for NVML: one GPU, whose clock is throttled at the second reading alone.

#include <cstdio>
#include <string_view>

namespace {
int readings = 0;
}

// NOLINTBEGIN(readability-identifier-naming): NVML's names.
extern "C" {

int nvmlInit_v2() { return readings = 0; }

int nvmlShutdown() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** device) {
  *device = &readings;
  return std::string_view(bus_id) == "0000:01:00.0" ? 0 : 1;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return std::snprintf(version, length, "580.1") > 0 ? 0 : 1;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int /*clock*/, unsigned* mhz) {
  *mhz = ++readings == 2 ? 1200 : 1980;
  return 0;
}

int nvmlDeviceGetCurrentClocksEventReasons(void* /*device*/, unsigned long long* reasons) {
  constexpr unsigned idle = 0x01;
  constexpr unsigned power_cap_and_heat = 0x04 | 0x40;
  *reasons = readings == 2 ? power_cap_and_heat : idle;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
