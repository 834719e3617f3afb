#pragma once

#include <cstddef>

#include "validators/array.hpp"
#include "validators/executor.hpp"

namespace cubscope {

/// The index of the first of the least keys, or of the largest, in the order of a radix sort.
/// `keys` is not empty.
std::size_t find_extreme(Executor executor, Array keys, bool largest);

}  // namespace cubscope
