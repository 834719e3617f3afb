#pragma once

#include <functional>
#include <optional>

#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "reports/model/results.hpp"

namespace cubscope {

struct SupervisedRun {
  Results results;
  std::optional<int> signal;  ///< What cut it short, if anything did.
};

/// Runs a plan in worker processes, starting a new one after each failure or timeout.
/// `on_progress` is called once the machine is known and then whenever entries arrive; what it
/// throws ends the run. This process makes no CUDA call, and must have made none.
SupervisedRun supervise(const Plan& plan, const RunOptions& options, const Context& context,
                        const std::function<void(const Results&)>& on_progress);

/// The same, but it also ends, with the results so far, once `goes_on` gives false.
SupervisedRun supervise_while(const Plan& plan, const RunOptions& options, const Context& context,
                              const std::function<bool(const Results&)>& goes_on);

}  // namespace cubscope
