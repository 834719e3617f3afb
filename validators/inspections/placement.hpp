#pragma once

#include <cstddef>
#include <cstdint>

#include "validators/inspections/inspection.hpp"

// Checks for the calls that move items to an output in order, and count them.

namespace cubscope {

/// The items of an input whose byte in `labels` is `label`.
struct Part {
  Array labels;
  std::uint8_t label = 0;
  bool from_back = false;  ///< They fill an output of the input's size, backwards.
};

std::size_t count_part(Executor executor, Part part);

/// Rule `value`: `output` holds the part's items in their order. Both have one type.
Findings check_placement(Executor executor, Array input, Array output, Part part);

/// The same for an output of the call, if it has that one. One that cannot be read is overlooked.
Findings check_placement(Inspection& inspection, Array input, const Operand& out, Part part);

/// Rules `value` and `overflow`: the call wrote `inspection.extents.counts` to its count.
Findings check_counts(Inspection& inspection);

}  // namespace cubscope
