#pragma once

#include "checker/inspections/inspection.hpp"

// Results of an operator of the user's, on a type without rounding, are checked by applying it
// again. `items` are readable, and have the type of the accumulator and of the output. These are
// called before the call, and what they return after it.

namespace cubscope {

/// A reduction's result does not depend on the order.
ResultCheck expect_total_by_operator(Inspection& inspection, Items items);

/// A scan's first result follows from its initial value, and each other from the one before.
ResultCheck expect_prefixes_by_operator(Inspection& inspection, Items items);

}  // namespace cubscope
