#pragma once

#include <cstddef>
#include <optional>

#include "checker/inspections/inspection.hpp"

// Rule `stability`, where the values do not show where each key came from.

namespace cubscope {

struct Pairs {
  Array keys;
  Array values;  ///< May be absent.
};

struct Origins {
  /// For each item of the output, its index in the input. Absent if there are too many to trace.
  Array positions;
  std::optional<std::size_t> swapped;  ///< The first that has the value of an identical key.
};

/// `output` has the keys of `input`, in each of the inspection's segments. Keys that are identical
/// are matched in their order.
Origins trace_origins(Inspection& inspection, Pairs input, Pairs output);

/// For a stable sort or merge by the call's comparator, whose `output` is in order and has the
/// items of `input`.
std::optional<std::size_t> find_swapped_tie(Inspection& inspection, Pairs input, Pairs output);

Finding explain_swap(const char* keys, std::size_t index);

}  // namespace cubscope
