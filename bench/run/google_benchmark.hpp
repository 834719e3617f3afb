#pragma once

#include <functional>
#include <string>

#include "bench/plan/registry.hpp"
#include "reports/model/context.hpp"

namespace cubscope {

struct Rates {
  double microseconds = 0;
  double items_per_second = 0;
  double bytes_per_second = 0;
};

/// Runs `round`, which returns its median in microseconds, as a manually timed Google Benchmark.
Rates run_in_google_benchmark(const std::string& name, const Work& work,
                              const std::function<double()>& round);

HostInfo host_info();

}  // namespace cubscope
