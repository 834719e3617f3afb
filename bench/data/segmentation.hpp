#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "bench/data/workspace.hpp"
#include "gpu/segments.hpp"

namespace cubscope {

/// docs/cases.md defines each.
enum class SegmentShape : std::uint8_t { medium, tiny, huge, skewed, empty };

template <>
struct EnumNames<SegmentShape> {
  static constexpr std::array values{"medium", "tiny", "huge", "skewed", "empty"};
};

/// Uniform from one to the other; the longest is at least 1.
struct LengthRange {
  std::uint64_t shortest;
  std::uint64_t longest;
};

using SegmentLengths = std::variant<SegmentShape, LengthRange>;

/// Cuts `items` into seeded segments without gaps, or into those of a captured call. The list is
/// for the check; a launch gets them in one of the forms below.
Segments make_segments(Workspace& workspace, std::size_t items, SegmentLengths lengths);

/// An input of i32: each segment's begin, and then the end of the last.
Array offsets_input(Workspace& workspace, Segments segments);

/// Neighbours differ, and keys recur, so that grouping by key rather than by run is wrong.
CUBSCOPE_HOST_DEVICE constexpr std::uint32_t key_of_segment(std::size_t segment) {
  return static_cast<std::uint32_t>(segment * 7 % 101);
}

/// An input of u32 with each item's `key_of_segment`. No segment is empty.
Array run_keys_input(Workspace& workspace, Segments segments);

/// Rule `value`: `keys` has each segment's key, and `count[0]` their number.
Findings check_keys_of_runs(Executor executor, Array keys, Array count);

}  // namespace cubscope
