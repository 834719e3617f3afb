#pragma once

#include <cstddef>

#include "core/bit_range.hpp"
#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "gpu/segments.hpp"

namespace cubscope {

/// The order that a sort was asked for.
struct Ordering {
  bool descending = false;
  BitRange bits;                   ///< Keys that agree in these bits tie.
  std::size_t segment_length = 0;  ///< Each run of this many is sorted apart; 0 for one run.
  Segments segments;               ///< If listed, these are sorted apart instead.
};

/// Rule `order`: no key precedes one that belongs before it.
Findings check_order(Executor executor, Array keys, Ordering ordering);

/// Rule `stability`: keys that tie keep their input order. `positions[i]` is the index that
/// `keys[i]` had in the input.
Findings check_stability(Executor executor, Array keys, Array positions, Ordering ordering);

}  // namespace cubscope
