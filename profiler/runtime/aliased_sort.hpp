#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "gpu/array.hpp"
#include "profiler/runtime/signatures.hpp"

namespace cubscope {

/// The buffers of a radix sort, of which some overlap.
struct AliasedSort {
  std::uint64_t calls = 0;
  std::uint64_t count = 0;                   ///< This and the rest are the first call's.
  std::array<std::uint64_t, 4> addresses{};  ///< Keys in and out, then values in and out.

  /// The pairs that overlap, and of which the sort writes at least one.
  [[nodiscard]] std::vector<std::pair<Array, Array>> overlaps(const OperandTypes& types) const;
};

}  // namespace cubscope
