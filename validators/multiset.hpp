#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "gpu/segments.hpp"

namespace cubscope {

/// Keys, with their values if there are any, taken without regard to order within a segment.
struct Multiset {
  Array keys;
  Array values;
  std::size_t segment_length = 0;  ///< 0 for one segment.
  Segments segments;               ///< If listed, these count instead.

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::size_t size() const {
    return segments.items_in(keys.size);
  }
};

/// Equal for equal multisets. One wrong item always changes it; more fail to with odds of 2^-64.
std::uint64_t fingerprint(Executor executor, const Multiset& items);

struct MultisetDifference {
  struct Part {
    std::size_t count = 0;              ///< Copies, not distinct items.
    std::vector<std::size_t> examples;  ///< Indices of the first few distinct items.
  };
  Part lost;        ///< Rarer after than before. Examples index `before`.
  Part duplicated;  ///< Commoner after than before. Examples index `before`.
  Part foreign;     ///< Only after. Examples index `after`.
};

/// Counts exactly, through a hash table of at most `max_slots` (a power of two, 16 bytes each);
/// larger multisets take several passes.
MultisetDifference subtract(Executor executor, const Multiset& before, const Multiset& after,
                            std::size_t max_slots = std::size_t{1} << 24);

}  // namespace cubscope
