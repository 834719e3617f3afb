#pragma once

#include <string>
#include <vector>

#include "reports/context.hpp"

// The parts of a context that bear on times.

namespace cubscope {

/// The GPU's model, or "no GPU".
std::string gpu_name(const Context& context);

struct SetupFact {
  std::string what;
  std::string value;          ///< Empty if the file does not say.
  bool divides_runs = false;  ///< Times that differ in this cannot be parts of one run.
};

/// The same facts in the same order for every context.
std::vector<SetupFact> setup_facts(const Context& context);

struct Difference {
  std::string what;
  std::string base;
  std::string latest;
  bool divides_runs = false;
};

/// Leaves out what only one of them states.
std::vector<Difference> differences(const Context& base, const Context& latest);

}  // namespace cubscope
