#pragma once

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/placement.hpp"

namespace cubscope {

/// The runs of equal keys in a call's input.
struct Runs {
  Items keys;
  Array continues;  ///< A byte a key: 1 if it equals the one before. Absent if that is unknown.

  [[nodiscard]] Part heads() const { return {continues, 0}; }
};

Runs find_runs(Inspection& inspection);

/// For calls that write a key for each run, once `extents.counts` holds their number: checks the
/// count and those keys.
Findings check_run_keys(Inspection& inspection, const Runs& runs);

}  // namespace cubscope
