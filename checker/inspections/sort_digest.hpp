#pragma once

#include <cstdint>

#include "core/host_device.hpp"
#include "core/key_facts.hpp"
#include "gpu/array.hpp"
#include "gpu/executor.hpp"
#include "validators/order.hpp"

// A sort's result is passed by comparing two digests, of its input and of its output. Each is a sum
// or a union over the items and their neighbours, and so takes one reading in any order.

namespace cubscope {

/// All that must be known of a sort's input or output to pass it, from one reading. The validators
/// would take a reading each, so they run only to explain a result that does not pass.
struct SortDigest {
  static constexpr unsigned keys_fall = 1;
  static constexpr unsigned values_fall = 2;
  static constexpr unsigned values_of_ties_fall = 4;
  static constexpr unsigned has_zero = 8;
  static constexpr unsigned ties_differ = 16;
  static constexpr unsigned ties_differ_in_keys_alone = 32;

  std::uint64_t fingerprint = 0;   ///< Of the items of each segment, in any order.
  std::uint64_t varying_bits = 0;  ///< Those in which the keys of some segment differ.
  unsigned flaws = 0;              ///< Of keys, and between neighbours in a segment.

  CUBSCOPE_HOST_DEVICE void add(const SortDigest& other) {
    fingerprint += other.fingerprint;
    varying_bits |= other.varying_bits;
    flaws |= other.flaws;
  }

  /// Spares an input a survey of its own.
  [[nodiscard]] std::uint64_t needed_bits(KeyType type, bool descending) const {
    const std::uint64_t marks = (flaws & has_zero) != 0 ? KeyFacts::zero : 0;
    return KeyFacts{.varying = varying_bits, .marks = marks}.needed_bits(type, descending);
  }

  /// Stability shows only where the input's values never fall, as row numbers do not.
  [[nodiscard]] bool is_sort_of(const SortDigest& input, bool stable) const {
    const bool tells_stability = stable && (input.flaws & values_fall) == 0;
    return fingerprint == input.fingerprint && (flaws & keys_fall) == 0 &&
           (!tells_stability || (flaws & values_of_ties_fall) == 0);
  }

  /// Whether some ties could have changed places without `is_sort_of` noticing.
  [[nodiscard]] bool leaves_ties_open(const SortDigest& input) const {
    return (flaws & ties_differ_in_keys_alone) != 0 ||
           ((flaws & ties_differ) != 0 && (input.flaws & values_fall) != 0);
  }
};

/// `values` may be absent.
SortDigest digest_sort(Executor executor, Array keys, Array values, Ordering ordering);

}  // namespace cubscope
