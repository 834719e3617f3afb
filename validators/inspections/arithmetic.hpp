#pragma once

#include <cstddef>

#include "validators/inspections/defects.hpp"
#include "validators/inspections/inspection.hpp"

namespace cubscope {

/// A scan or reduction whose operation is known, in numbers.
struct Arithmetic {
  /// Which results the call writes.
  enum class Shape : std::uint8_t { inclusive, exclusive, total, per_run, per_segment };

  Shape shape = Shape::total;
  checked::Operation operation = checked::Operation::sum;
  KeyType accumulator = KeyType::u8;
  Array items;
  Array continues;  ///< That of `Runs`, or absent.
  Segments segments;
  bool has_initial = false;
  bool initial_is_limit = false;  ///< CUB chose it, for a minimum or a maximum.
  Number initial;
};

/// Compares `output` with the exact results. With `indices`, it holds the extrema's positions.
Defects judge_arithmetic(Executor executor, const Arithmetic& arithmetic, Array output,
                         bool indices = false);

/// Whether integers of both signs fill their type, as hashes do, whose sums are meant to wrap.
bool looks_like_hashes(const Inspection& inspection, Array items);

}  // namespace cubscope
