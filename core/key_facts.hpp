#pragma once

#include <cstddef>
#include <cstdint>

#include "bit_range.hpp"
#include "host_device.hpp"
#include "key_bits.hpp"

// What a survey, which is one pass over a sort's keys, finds; and which bits the sort then needs.
// All keys here are raw bits.

namespace cubscope {

/// The least and the greatest of some keys, in the order of `ordered_bits`.
struct KeyBounds {
  std::uint64_t min = 0;
  std::uint64_t max = 0;

  constexpr void widen(KeyType type, std::uint64_t key) {
    min = ordered_bits(type, key) < ordered_bits(type, min) ? key : min;
    max = ordered_bits(type, key) > ordered_bits(type, max) ? key : max;
  }
};

/// Each fact is a bit that any key may set. So the facts of keys, of blocks and of whole calls add
/// up in any order.
struct KeyFacts {
  enum Mark : std::uint8_t {
    zero = 1,
    minus_zero = 2,
    nan = 4,
    rise = 8,  ///< A key is above the one before it.
    fall = 16,
  };
  static constexpr std::size_t words = 3;

  std::uint64_t varying = 0;    ///< The bits of `ordered_bits` in which the keys of a call differ.
  std::uint64_t magnitude = 0;  ///< The bits of an integer, other than copies of its sign.
  std::uint64_t marks = 0;

  /// Of a key, given the one before it; the first is its own neighbour. A bit in which any two keys
  /// differ changes between some two neighbours.
  CUBSCOPE_HOST_DEVICE static constexpr KeyFacts of(KeyType type, std::uint64_t before,
                                                    std::uint64_t key) {
    const std::uint64_t ordered = ordered_bits(type, key);
    const std::uint64_t ordered_before = ordered_bits(type, before);
    const bool is_negative = is_signed_integer(type) && key >= sign_bit(type);
    std::uint64_t marks = ordered == ordered_bits(type, 0) ? zero : 0;
    marks |= is_float(type) && key == sign_bit(type) ? minus_zero : 0;
    marks |= is_nan(type, key) ? nan : 0;
    marks |= ordered > ordered_before ? rise : 0;
    marks |= ordered < ordered_before ? fall : 0;
    return {ordered ^ ordered_before, is_negative ? ~key & low_bits(bit_width(type)) : key, marks};
  }

  /// Of every key within the bounds, as far as `needed_bits` asks: all bits vary up to the highest
  /// in which the bounds differ.
  static constexpr KeyFacts within(KeyType type, KeyBounds bounds) {
    const std::uint64_t min = ordered_bits(type, bounds.min);
    const std::uint64_t max = ordered_bits(type, bounds.max);
    const bool has_zero = min <= ordered_bits(type, 0) && ordered_bits(type, 0) <= max;
    return {low_bits(tight_range(min ^ max).end), 0, has_zero ? std::uint64_t{zero} : 0};
  }

  CUBSCOPE_HOST_DEVICE constexpr void add(const KeyFacts& other) {
    varying |= other.varying;
    magnitude |= other.magnitude;
    marks |= other.marks;
  }

  [[nodiscard]] constexpr bool has(Mark mark) const { return (marks & mark) != 0; }

  /// The bits on which a sort orders the keys as it would on all. A descending sort takes a
  /// floating zero for -0, whose bits are all the opposite, so it then needs every one.
  [[nodiscard]] constexpr std::uint64_t needed_bits(KeyType type, bool descending) const {
    const bool needs_all = descending && is_float(type) && has(zero) && varying != 0;
    return needs_all ? low_bits(bit_width(type)) : varying;
  }

  /// Whether a descending sort needs bits outside the range that is enough for an ascending one.
  [[nodiscard]] constexpr bool needs_more_to_descend(KeyType type) const {
    return (needed_bits(type, true) & ~tight_range(varying).mask()) != 0;
  }
};

/// The passes of a large radix sort on sm_90, which takes eight bits in each.
constexpr int radix_passes(BitRange range) { return (range.end - range.begin + 7) / 8; }

}  // namespace cubscope
