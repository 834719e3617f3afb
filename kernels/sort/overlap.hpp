#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace cubscope::kernels::sort {

enum class Overlap : std::uint8_t { none, in_place, other };

/// An input and its output, each of `bytes`. Either may be null.
struct Extent {
  const void* in;
  const void* out;
  std::size_t bytes;
};

/// `in_place` if the keys' output, the values' or both are their inputs, and nothing else overlaps.
/// The inputs may overlap each other.
inline Overlap overlap_of(Extent keys, Extent values) {
  const auto meet = [](const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
    const auto a_begin = reinterpret_cast<std::uintptr_t>(a);
    const auto b_begin = reinterpret_cast<std::uintptr_t>(b);
    return a != nullptr && b != nullptr &&
           std::max(a_begin, b_begin) < std::min(a_begin + a_bytes, b_begin + b_bytes);
  };
  const auto within = [&](Extent one) {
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
