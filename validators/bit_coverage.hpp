#pragma once

#include <cstdint>

#include "core/bit_range.hpp"
#include "core/finding.hpp"
#include "validators/array.hpp"
#include "validators/executor.hpp"

namespace cubscope {

/// The bits of `ordered_bits` in which at least two keys differ.
std::uint64_t varying_bits(Executor executor, Array keys);

/// Rule `bit-range`: an error for a range outside the key, a warning where keys differ outside
/// the range. Sorting on part of a key is legal and can be deliberate.
Findings check_bit_coverage(Executor executor, Array keys, BitRange range);

}  // namespace cubscope
