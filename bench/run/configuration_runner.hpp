#pragma once

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "bench/timing/gpu.hpp"
#include "core/finding.hpp"
#include "reports/results.hpp"

namespace cubscope {

struct Outcome {
  Entry entry;
  Findings findings;
};

/// Runs one configuration in this process; whatever it throws becomes its status. `gpu` is null
/// if there is none.
Outcome run_configuration(const Configuration& configuration, const RunOptions& options,
                          const Context& context, const Gpu* gpu);

}  // namespace cubscope
