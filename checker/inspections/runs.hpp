#pragma once

#include "checker/inspections/inspection.hpp"
#include "checker/inspections/placement.hpp"

// The calls that work on runs of adjacent equal keys: `Unique`, the run-length encodings, and the
// folds by key. Only neighbours are compared, by `==` or by the call's functor. The number of runs,
// and each one's key, offset and length, follow from those answers.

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
