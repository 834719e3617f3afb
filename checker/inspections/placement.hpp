#pragma once

#include "checker/inspections/inspection.hpp"
#include "validators/placement.hpp"

// Checks for the calls that move items to an output in order, and count them.

namespace cubscope {

/// `check_placement` for an output of the call, if it has that one. One that cannot be read is
/// unvalidated_reason.
Findings check_placement(Inspection& inspection, Items input, const Operand& out, Part part);

/// Rules `value` and `overflow`: the call wrote `inspection.extents.counts` to its count.
Findings check_counts(Inspection& inspection);

}  // namespace cubscope
