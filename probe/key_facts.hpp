#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "core/key_bits.hpp"

namespace cubscope {

/// What advice on a sort must know of every call's keys. Each fact is a bit that any key may set.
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

  /// Of a key, given the one before it. Both are raw bits.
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

  CUBSCOPE_HOST_DEVICE constexpr void add(const KeyFacts& other) {
    varying |= other.varying;
    magnitude |= other.magnitude;
    marks |= other.marks;
  }

  [[nodiscard]] constexpr bool has(Mark mark) const { return (marks & mark) != 0; }
};

}  // namespace cubscope
