#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/executor.hpp"
#include "gpu/segments.hpp"
#include "validators/defects.hpp"
#include "validators/sums.hpp"

// The one judge of sums, minima and maxima, whether of all items, of prefixes, of runs or of
// segments. sums.hpp and `check_extreme` put its verdicts into words for the benchmarks.

namespace cubscope {

/// A scan or reduction whose operation is known, in numbers.
struct Arithmetic {
  /// Which results the call writes.
  enum class Shape : std::uint8_t { inclusive, exclusive, total, per_run, per_segment };
  enum class Operation : std::uint8_t { sum, min, max };

  Shape shape = Shape::total;
  Operation operation = Operation::sum;
  KeyType accumulator = KeyType::u8;
  Array items;
  Array continues;  ///< A byte an item: 1 if it is in the run of the one before. May be absent.
  Segments segments;
  Summation summation;
  bool has_initial = false;
  bool initial_is_limit = false;  ///< CUB chose it, for a minimum or a maximum.
  Number initial;
};

/// Compares `output` with the exact results. With `indices`, it holds the extrema's positions.
Defects judge_arithmetic(Executor executor, const Arithmetic& arithmetic, Array output,
                         bool indices = false);

/// Whether integers of both signs fill their type, as hashes do, whose sums are meant to wrap.
bool looks_like_hashes(Executor executor, const Arithmetic& arithmetic);

/// Rule `value`: `value[0]` is the least of `keys`, or the largest, and `index[0]` the first place
/// that has it. `keys` is not empty, and has no NaN.
Findings check_extreme(Executor executor, Array keys, bool largest, Array value, Array index);

}  // namespace cubscope
