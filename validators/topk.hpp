#pragma once

#include <cstddef>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

struct TopKShape {
  std::size_t rows = 0;
  std::size_t n = 0;  ///< Items in a row.
  std::size_t k = 0;  ///< At most n.
};

/// Rules `value`, `duplicate` and `missing`: each row has k distinct indices, which point at its
/// values, and nothing left out is larger than anything taken. "Larger" is by `ordered_bits`.
/// Any order and any choice among ties passes.
Findings check_topk(Executor executor, Array input, Array values, Array indices, TopKShape shape);

}  // namespace cubscope
