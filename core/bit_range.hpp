#pragma once

#include <cstdint>
#include <string>

#include "host_device.hpp"
#include "key_bits.hpp"
#include "text.hpp"

namespace cubscope {

/// Bits [begin, end) of `ordered_bits`, as in CUB's `begin_bit` and `end_bit`.
struct BitRange {
  int begin = 0;
  int end = 64;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE constexpr std::uint64_t mask() const {
    return low_bits(end) & ~low_bits(begin);
  }
};

inline std::string to_string(BitRange range) {
  return concat('[', range.begin, ", ", range.end, ')');
}

/// The shortest range that holds all the bits in which keys differ; empty if they differ in none.
constexpr BitRange tight_range(std::uint64_t varying_bits) {
  BitRange range{0, 0};
  while ((varying_bits & ~low_bits(range.end)) != 0) {
    ++range.end;
  }
  while (range.begin < range.end && (varying_bits & low_bits(range.begin + 1)) == 0) {
    ++range.begin;
  }
  return range;
}

}  // namespace cubscope
