#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/compile/compiler.hpp"
#include "bench/plan/plan.hpp"
#include "bench/run/options.hpp"
#include "reports/model/results.hpp"
#include "tuner/selector.hpp"

namespace cubscope {

/// Thrown where a signal ends a step.
struct Interrupted {
  int signal;
};

/// What is tuned, and how each step of a tuning runs policies on it.
struct Subject {
  const Configuration& configuration;
  const PolicySpace& space;
  Shape shape;
  SelectorCode code;
  Compiler& compiler;
  Context context;  ///< With the GPU and its ceilings.
  RunOptions options;
  /// Told now and then what goes on.
  std::function<void(const std::string&)> on_progress;

  /// With that policy, or else with CUB's. It must be compiled before it is run.
  [[nodiscard]] Configuration with(const std::optional<Policy>& policy) const;
  /// The same on a generated input, with these axes changed.
  [[nodiscard]] Configuration with(const std::optional<Policy>& policy,
                                   const std::vector<Parameter>& changes) const;

  /// An entry for each, in workers, for as long as `goes_on` after each. Throws `Interrupted`.
  // NOLINTNEXTLINE(modernize-use-nodiscard): `goes_on` sees the entries too.
  std::vector<Entry> measure(const Plan& plan, const StoppingRule& stopping,
                             const std::function<bool(const Results&)>& goes_on) const;
};

Shape shape_of(const Configuration& configuration, std::uint64_t seed);

}  // namespace cubscope
