#include "bench/timing/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "bench/timing/streaming_read.hpp"

// Opens and describes the GPU that is measured on, watches its clocks, and flushes its cache.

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

/// L2's replacement is not strictly least-recently-used, so reading its size once is not enough.
constexpr std::size_t flush_size_in_caches = 4;

int clock_mhz(cudaDeviceAttr attribute, int index) {
  int khz = 0;
  check_cuda(cudaDeviceGetAttribute(&khz, attribute, index), "asking for a clock rate");
  return khz / 1000;
}

cudaDeviceProp select_device(int index) {
  check_cuda(cudaSetDevice(index), "selecting the GPU");
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index), "describing the GPU");
  return properties;
}

GpuInfo describe_device(int index, const cudaDeviceProp& properties) {
  int driver_cuda = 0;
  check_cuda(cudaDriverGetVersion(&driver_cuda), "asking for the driver's version");
  return {
      .name = properties.name,
      .index = index,
      .compute_capability = fmt::format("{}.{}", properties.major, properties.minor),
      .multiprocessors = properties.multiProcessorCount,
      .memory_bytes = properties.totalGlobalMem,
      .l2_bytes = static_cast<std::uint64_t>(properties.l2CacheSize),
      .sm_clock_mhz = clock_mhz(cudaDevAttrClockRate, index),
      .memory_clock_mhz = clock_mhz(cudaDevAttrMemoryClockRate, index),
      .ecc = properties.ECCEnabled != 0,
      .driver_cuda = fmt::format("{}.{}", driver_cuda / 1000, driver_cuda % 1000 / 10),
      .uuid = fmt::format(
          "{:02x}", fmt::join(std::bit_cast<std::array<std::uint8_t, 16>>(properties.uuid), "")),
  };
}

/// CUDA and NVML may number GPUs differently.
std::string pci_bus_id(int index) {
  std::array<char, 32> id{};
  check_cuda(cudaDeviceGetPCIBusId(id.data(), id.size(), index), "asking for the GPU's bus");
  return id.data();
}

}  // namespace

// Some toolkit packages lack nvml.h, so the few constants needed stand here.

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

int count_gpus() {
  int driver_cuda = 0;
  check_cuda(cudaDriverGetVersion(&driver_cuda), "asking for the driver's version");
  if (driver_cuda == 0) {
    // The runtime would call the missing driver "insufficient".
    throw std::runtime_error("no NVIDIA driver is installed");
  }
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "looking for GPUs");
  return count;
}

Gpu::Gpu(int index)
    : properties_(select_device(index)),
      info_(describe_device(index, properties_)),
      stream_(make_stream()),
      clock_monitor_(pci_bus_id(index)),
      flush_data_(executor(), "flush", KeyType::u8, flush_size_in_caches * info_.l2_bytes, 0),
      // A larger one would move every case's small buffers, and with them some times by 1 us.
      flush_sum_(executor(), "sum", KeyType::u32, 1, 0) {
  info_.driver = clock_monitor_.driver_version();
  executor().fill(flush_data_.array().data, 1, flush_data_.array().size);
  // A first kernel shows whether this build has code for the GPU.
  flush_cache();
  executor().synchronize();
}

void Gpu::flush_cache() const {
  streaming_read(executor(), flush_data_.array(), flush_sum_.array());
}

}  // namespace cubscope
