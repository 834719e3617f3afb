#pragma once

#include <memory>

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "bench/timing/gpu.hpp"
#include "core/finding.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

struct Outcome {
  Entry entry;
  Findings findings;
};

/// With the configuration's own keys, if it has any. Throws `Declined` if they do not suit.
std::unique_ptr<Problem> make_problem(const Configuration& configuration, Workspace& workspace);

/// Runs one configuration in this process; whatever it throws becomes its status. `gpu` is null
/// if there is none.
Outcome run_configuration(const Configuration& configuration, const RunOptions& options,
                          const Context& context, const Gpu* gpu);

}  // namespace cubscope
