#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bench/timing/kernel_trace.hpp"
#include "bench/timing/sampler.hpp"
#include "bench/timing/stopwatch.hpp"
#include "bench/timing/timer.hpp"
#include "gpu/guard_pages.hpp"
#include "gpu/guarded_buffer.hpp"

namespace cubscope {

struct RunOptions {
  std::uint64_t seed = 1;
  int device = 0;
  Cache cache = Cache::cold;
  LaunchPath launch = LaunchPath::graph;
  bool profile = false;  ///< One validated launch, and no time.
  std::size_t guard_bytes = default_guard_bytes;
  Seconds timeout{120};  ///< For each configuration.
  std::optional<GuardPages::Exact> guard_pages;
  StoppingRule stopping;
  KernelSource kernel_source;  ///< If set, a measurement has the kernels and nothing else.
};

}  // namespace cubscope
