#pragma once

#include <cstdint>
#include <optional>

#include "core/call_spec.hpp"
#include "core/key_facts.hpp"

// The rules by which both the checker and the profiler advise: when a change to a sort keeps its
// result, and when it saves passes. Whether that pays is for each to say: the profiler measures it,
// and the checker goes by the call's size.
//
// A rule reads the spec with `need`, and so throws `UnknownField` where it would have to guess.

namespace cubscope {

/// For a sort whose output overlaps another of its buffers.
constexpr const char* use_double_buffer =
    "pass a separate output, or use the DoubleBuffer overload and read Current().";

/// Only the radix sorts take a bit range, so no other can stand in for one on a part of the key.
inline bool sorts_whole_keys(const CallSpec& spec) {
  return spec.bits.need().mask() == low_bits(bit_width(spec.key.need()));
}

/// Whether the keys need bits that the sort leaves out.
inline bool omits_needed_bits(const CallSpec& spec) {
  return (spec.needed_bits.need() & ~spec.bits.need().mask()) != 0;
}

/// The part of the sort's range that the keys need, if it saves a pass. Keys that need none are no
/// ground for advice.
inline std::optional<BitRange> fewer_bits(const CallSpec& spec) {
  const BitRange tight = tight_range(spec.needed_bits.need() & spec.bits.need().mask());
  return tight.end != 0 && radix_passes(tight) < radix_passes(spec.bits.need())
             ? std::optional(tight)
             : std::nullopt;
}

/// Whether a sort by `<` and a radix sort order the keys alike. The first gives a NaN no place, and
/// the second does.
inline bool compares_as_radix(const CallSpec& spec) {
  return sorts_whole_keys(spec) && !spec.has_nan.need();
}

/// `cubscope::DeviceSort` and `DeviceSegmentedSort` take whole keys of two bytes or more.
inline bool suits_own_sorts(const CallSpec& spec) {
  return byte_width(spec.key.need()) > 1 && sorts_whole_keys(spec);
}

/// `cubscope::DeviceSort` needs a pass for each byte that has any of the bits.
constexpr int own_sort_passes(std::uint64_t needed_bits) {
  int passes = 0;
  for (; needed_bits != 0; needed_bits >>= 8) {
    passes += (needed_bits & 0xff) != 0 ? 1 : 0;
  }
  return passes;
}

}  // namespace cubscope
