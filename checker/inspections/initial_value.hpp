#pragma once

#include <optional>

#include "checker/inspections/inspection.hpp"
#include "gpu/number.hpp"

// Mistakes in the value that a reduction or a scan starts from, and in its type, which can decide
// the accumulator's. Such calls are legal and CUB does as it is told, so none of these is an error.

namespace cubscope {

/// Nothing unless the call has one that is a number on the host.
std::optional<Number> initial_number(const Call& call);

/// Also one that is a number on the device, which the call may overwrite.
std::optional<Number> read_initial_number(Inspection& inspection);

/// Rule `overflow`: floats are not added up or compared as integers, which `0` for `0.0` brings
/// about.
Findings check_fractions(const Inspection& inspection, Array items);

/// Rule `overflow`: the initial value does not make a sum of doubles one of floats.
Findings check_precision(const Call& call);

/// Rule `operator`: some item reaches the initial value of a minimum or a maximum.
Findings check_start_of_extremum(const Inspection& inspection, Array items);

Finding explain_absorption(Number initial, bool may_be_meant);

}  // namespace cubscope
