#pragma once

#include <cstddef>
#include <cstdint>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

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

}  // namespace cubscope
