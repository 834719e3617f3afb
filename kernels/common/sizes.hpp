#pragma once

#include <cstddef>
#ifdef __CUDACC__
#include <cuda/std/bit>
#endif

#include "../../core/host_device.hpp"

// What plans are made from, on the host or the device.

namespace cubscope::kernels {

constexpr unsigned warp_threads = 32;

/// Of a block that waits for another: seconds' worth. Only scratch that something else overwrites
/// can cause so long a wait.
constexpr unsigned max_tries = 1U << 24;

/// 0 for 0.
CUBSCOPE_HOST_DEVICE constexpr int floor_log2(std::size_t value) {
#ifdef __CUDACC__
  return 63 - cuda::std::countl_zero(value | 1);
#else
  return 63 - __builtin_clzll(value | 1);
#endif
}

CUBSCOPE_HOST_DEVICE constexpr int ceil_log2(std::size_t value) {
  return value <= 1 ? 0 : 1 + floor_log2(value - 1);
}

CUBSCOPE_HOST_DEVICE constexpr std::size_t divide_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit;
}

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return divide_up(value, unit) * unit;
}

/// The most that a block can have on sm_75.
constexpr std::size_t min_shared_bytes = 64 << 10;

struct Device {
  unsigned multiprocessors;
  std::size_t shared_bytes;  ///< The most that a block can have.

  /// What the kernels' own variables leave.
  [[nodiscard]] constexpr std::size_t dynamic_shared_bytes() const { return shared_bytes - 1024; }
};

}  // namespace cubscope::kernels
