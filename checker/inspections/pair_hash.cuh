#pragma once

#include "core/finding.hpp"
#include "core/hash.hpp"
#include "gpu/array.hpp"
#include "gpu/loops.cuh"

// For results that are some of the inputs, in an order that is not fixed or is checked apart.

namespace cubscope {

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

struct EveryPair {
  Array keys;
  Array values;
  std::size_t first = 0;

  CUBSCOPE_HOST_DEVICE PairSet operator()(std::size_t i) const {
    return PairSet::of(keys, values, first + i);
  }
};

/// Rule `missing`.
inline Findings check_same_pairs(const PairSet& written, const PairSet& expected,
                                 const char* output) {
  if (written == expected) {
    return {};
  }
  return {
      make_finding(Rule::missing,
                   concat(output, " does not hold the ", expected.count, " items that it should."),
                   "mend this call's other findings, and check its arguments.")};
}

}  // namespace cubscope
