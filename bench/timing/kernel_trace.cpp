#include "bench/timing/kernel_trace.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <array>
#include <utility>

#include "reports/model/ranking.hpp"
#include "reports/model/statistics.hpp"

// Sums traced launches up by kernel, with their times and occupancy.

namespace cubscope {
namespace {

Trace in_order_of_start(Trace trace) {
  std::ranges::stable_sort(trace, {}, [](const TracedKernel& one) { return one.launch.start_ns; });
  return trace;
}

std::string identity_of(const TracedKernel& kernel) {
  return concat(kernel.symbol, ' ', kernel.launch.threads, ' ', kernel.launch.dynamic_shared_bytes);
}

double median_microseconds(const std::vector<Trace>& calls, const std::string& identity) {
  std::vector<double> times;
  for (Trace call : calls) {
    std::erase_if(call, [&](const TracedKernel& one) { return identity_of(one) != identity; });
    times.push_back(busy_microseconds(std::move(call)));
  }
  return median(times);
}

}  // namespace

double busy_microseconds(Trace trace) {
  std::uint64_t busy_ns = 0;
  std::uint64_t counted_to = 0;
  for (const TracedKernel& kernel : in_order_of_start(std::move(trace))) {
    const std::uint64_t start = std::max(kernel.launch.start_ns, counted_to);
    counted_to = std::max(kernel.launch.end_ns, start);
    busy_ns += counted_to - start;
  }
  return static_cast<double>(busy_ns) / 1e3;
}

std::optional<Occupancy> occupancy_of(const KernelLaunch& launch, const cudaDeviceProp& device) {
  const auto dynamic_bytes = static_cast<std::size_t>(launch.dynamic_shared_bytes);
  cudaFuncAttributes attributes{};
  attributes.maxThreadsPerBlock = device.maxThreadsPerBlock;
  attributes.numRegs = launch.registers;
  attributes.sharedSizeBytes = static_cast<std::size_t>(launch.static_shared_bytes);
  attributes.maxDynamicSharedSizeBytes = launch.dynamic_shared_bytes;
  const cudaOccDeviceProp limits(device);
  const cudaOccFuncAttributes needs(attributes);
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &needs, &state, launch.threads,
                                              dynamic_bytes) != CUDA_OCC_SUCCESS) {
    return std::nullopt;
  }

  const int warps = (launch.threads + device.warpSize - 1) / device.warpSize;
  Occupancy occupancy{result.activeBlocksPerMultiprocessor,
                      static_cast<double>(result.activeBlocksPerMultiprocessor * warps) *
                          device.warpSize / device.maxThreadsPerMultiProcessor};
  constexpr std::array<std::pair<unsigned, const char*>, 4> causes{
      {{OCC_LIMIT_WARPS, "threads"},
       {OCC_LIMIT_REGISTERS, "registers"},
       {OCC_LIMIT_SHARED_MEMORY, "shared memory"},
       {OCC_LIMIT_BLOCKS, "blocks"}}};
  for (const auto& [flag, cause] : causes) {
    if ((result.limitingFactors & flag) != 0) {
      occupancy.limited_by.emplace_back(cause);
    }
  }
  return occupancy;
}

std::vector<KernelRecord> summarise_kernels(const std::vector<Trace>& calls,
                                            const cudaDeviceProp& device) {
  std::vector<KernelRecord> records;
  for (const auto& [identity, launches] : group_by(in_order_of_start(calls.back()), identity_of)) {
    const KernelLaunch largest = std::ranges::max(launches, {}, [](const TracedKernel& one) {
                                   return one.launch.blocks;
                                 }).launch;
    records.push_back({.name = launches.front().name,
                       .launches = launches.size(),
                       .gpu_us = median_microseconds(calls, identity),
                       .grid = largest.blocks,
                       .threads = largest.threads,
                       .registers = largest.registers,
                       .shared_bytes = static_cast<std::uint64_t>(largest.static_shared_bytes) +
                                       static_cast<std::uint64_t>(largest.dynamic_shared_bytes),
                       .local_bytes = static_cast<std::uint64_t>(largest.local_bytes),
                       .occupancy = occupancy_of(largest, device)});
  }
  return records;
}

}  // namespace cubscope
