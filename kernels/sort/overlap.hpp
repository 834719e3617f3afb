#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../common/extent.hpp"

namespace cubscope::kernels::sort {

enum class Overlap : std::uint8_t { none, in_place, other };

/// An input and its output, each of `bytes`. Either may be null.
struct InAndOut {
  const void* in;
  const void* out;
  std::size_t bytes;
};

/// `in_place` if the keys' output, the values' or both are their inputs, and nothing else overlaps.
/// The inputs may overlap each other.
inline Overlap overlap_of(InAndOut keys, InAndOut values) {
  const auto meet = [](const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
    return Extent{a, a_bytes}.meets(b, b_bytes);
  };
  const auto within = [&](InAndOut one) {
    if (!meet(one.in, one.bytes, one.out, one.bytes)) {
      return Overlap::none;
    }
    return one.in == one.out ? Overlap::in_place : Overlap::other;
  };
  const bool across = meet(keys.out, keys.bytes, values.in, values.bytes) ||
                      meet(keys.out, keys.bytes, values.out, values.bytes) ||
                      meet(keys.in, keys.bytes, values.out, values.bytes);
  return across ? Overlap::other : std::max(within(keys), within(values));
}

}  // namespace cubscope::kernels::sort
