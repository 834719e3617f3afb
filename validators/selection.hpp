#pragma once

#include <cstddef>
#include <cstdint>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

/// How many items are above `threshold`, which is given as `ordered_bits`.
std::size_t count_above(Executor executor, Array input, std::uint64_t threshold);

struct Selection {
  Array values;
  Array indices;
  std::size_t count = 0;  ///< As the call reported it.
};

/// Rules `missing`, `value`, `duplicate` and `order`: the selection is exactly the items above
/// `threshold` with their indices, in input order. Its arrays have room for all such items.
Findings check_selection(Executor executor, Array input, std::uint64_t threshold,
                         Selection selection);

}  // namespace cubscope
