#pragma once

#include <cstddef>

#include "core/finding.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "gpu/segments.hpp"

// Integer sums must be exact, modulo 2^width. Floating sums (f32 and f64) must lie within a
// rounding allowance of a compensated reference; docs/validators.md derives it. If none is wrong,
// but one has items that are not finite or has overflowed on them, these throw `Declined`.

namespace cubscope {

/// How an algorithm orders its additions: the longest chain of roundings behind a sum of m items
/// is at most 256 + m / items_per_link.
struct Summation {
  std::size_t items_per_link = 1;
};

/// How CUB's algorithms add.
namespace summations {
/// A full GPU shares the items among this many threads at least, and then adds in a tree.
constexpr Summation reduce{1 << 14};
/// At worst each tile adds its sum to that of the tile before.
constexpr Summation scan{1024};
/// As a scan, with smaller tiles.
constexpr Summation by_key{512};
/// A block of at least this many threads shares a segment.
constexpr Summation segmented_reduce{128};
}  // namespace summations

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
