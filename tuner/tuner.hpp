#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bench/compile/compiler.hpp"
#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "reports/model/tuning.hpp"

namespace cubscope {

struct TuneOptions {
  Seconds budget{60};  ///< For each configuration.
  bool is_exhaustive = false;
  RunOptions run;
};

struct Tuned {
  Tuning tuning;
  std::optional<int> signal;
};

/// Whether it has a space, and can be compiled on demand.
bool can_be_tuned(const Configuration& configuration);

/// Searches for a faster policy for a configuration that can run, and confirms it. A signal ends
/// the search, and the best so far is still confirmed; a second one ends that too. `context` has
/// the GPU, and `selector` names the struct in the code. `on_progress` is told the share of the
/// budget that is spent, and the step.
Tuned tune(const Configuration& configuration, const std::string& selector, Compiler& compiler,
           const Context& context, const TuneOptions& options,
           const std::function<void(double, const std::string&)>& on_progress);

}  // namespace cubscope
