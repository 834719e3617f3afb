#pragma once

#include "checker/inspections/inspection.hpp"
#include "core/hash.hpp"
#include "validators/placement.hpp"

// Checks for the calls that move some of their items to an output, and count them. Where the order
// is fixed, each item is compared with its place. Otherwise two `PairSet`s are, which tells that
// something is wrong, but not where.

namespace cubscope {

/// `check_placement` for an output of the call, if it has that one. One that cannot be read is
/// left unvalidated, with the reason.
Findings check_placement(Inspection& inspection, Items input, const Operand& out, Part part);

/// Rules `value` and `overflow`: the call wrote `inspection.extents.counts` to its count.
Findings check_counts(Inspection& inspection);

/// The number of some pairs, and a sum of their hashes that does not depend on their order.
struct PairSet {
  std::size_t count = 0;
  std::uint64_t hash = 0;

  /// `values` may be absent. The zeros of both signs are one key.
  CUBSCOPE_HOST_DEVICE static PairSet of(Array keys, Array values, std::size_t i) {
    return {1, mix(keys.ordered(i), values.present() ? values.raw(i) : 0)};
  }

  /// The same for a pair that has `rank` ties before it, which fixes their order.
  CUBSCOPE_HOST_DEVICE static PairSet of(Array keys, Array values, std::size_t i,
                                         std::size_t rank) {
    return {1, mix(mix(keys.raw(i), rank), values.present() ? values.raw(i) : 0)};
  }

  CUBSCOPE_HOST_DEVICE void add(const PairSet& other) {
    count += other.count;
    hash += other.hash;
  }

  bool operator==(const PairSet&) const = default;
};

/// Rule `missing`.
Findings check_same_pairs(const PairSet& written, const PairSet& expected, const char* output);

}  // namespace cubscope
