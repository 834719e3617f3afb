#pragma once

#include <cstddef>

#include "core/finding.hpp"
#include "validators/array.hpp"
#include "validators/executor.hpp"
#include "validators/segments.hpp"

// Integer sums must be exact, modulo 2^width. Floating sums (f32 and f64, of finite items) must
// lie within a rounding allowance of a compensated reference; docs/validators.md derives it.

namespace cubscope {

/// How an algorithm orders its additions: the longest chain of roundings behind a sum of m items
/// is at most 256 + m / items_per_link.
struct Summation {
  std::size_t items_per_link = 1;
};

/// Rule `value`: `output[0]` is the sum of `input`.
Findings check_sum(Executor executor, Array input, Array output, Summation summation);

/// Rule `value`: `output[i]` is the sum of the items before `input[i]`.
Findings check_exclusive_sums(Executor executor, Array input, Array output, Summation summation);

/// Rule `value`: `output[s]` is the sum of segment s. The segments are listed, and have no gaps.
Findings check_segment_sums(Executor executor, Array input, Segments segments, Array output,
                            Summation summation);

/// Rule `value`: `output[i]` is the sum of its segment up to and including `input[i]`.
Findings check_inclusive_sums(Executor executor, Array input, Segments segments, Array output,
                              Summation summation);

}  // namespace cubscope
