#pragma once

#include <string_view>

#include "core/bit_range.hpp"
#include "core/finding.hpp"
#include "core/key_facts.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "gpu/segments.hpp"

// Whether a radix sort's `begin_bit` and `end_bit` cover the bits in which its keys differ.

namespace cubscope {

/// Reads each key once, and waits. A key is compared only with those of its own segment.
KeyFacts survey_keys(Executor executor, Array keys, Segments segments = {});

/// The shortest range on which a sort orders these keys as it would on all bits.
BitRange needed_range(Executor executor, Array keys, bool descending);

/// Rule `bit-range`: the range lies within a key of `width` bits, which `key` names.
Findings check_bit_bounds(BitRange range, int width, std::string_view key);

/// Rule `bit-range`: an error for a range outside the key, a warning where keys differ outside
/// the range. Sorting on part of a key is legal and can be deliberate.
Findings check_bit_coverage(Executor executor, Array keys, BitRange range, Segments segments = {});

}  // namespace cubscope
