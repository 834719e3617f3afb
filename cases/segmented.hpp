#pragma once

#include <cstdint>

#include "bench/data/segmentation.hpp"
#include "cases/sums.hpp"

// What the families that work on segments or runs have in common.

namespace cubscope {

using SegmentSumTypes = TypeList<std::uint32_t, float, double>;

/// A run of equal keys cannot be empty, though a segment can.
inline Axis segment_axis(bool allows_empty) {
  const auto& names = EnumNames<SegmentShape>::values;
  return Axis::choice("segments", {names.begin(), names.end() - (allows_empty ? 0 : 1)},
                      "how long the segments are");
}

/// For the families whose speed turns on the exact lengths.
inline Axis segment_lengths_axis() {
  Axis axis = segment_axis(true);
  axis.help += "; also one length such as 128, or a range such as 1..256";
  axis.takes_ranges = axis.takes_counts = true;
  return axis;
}

inline Objection all_are_empty(const Params& params) {
  const auto lengths = parse_count_or_range(params.text("segments"));
  return lengths && lengths->back() == 0 ? Objection("segments of length 0 hold no keys")
                                         : std::nullopt;
}

inline Segments segments_of(const Params& params, Workspace& workspace) {
  if (const auto range = parse_count_or_range(params.text("segments"))) {
    return make_segments(workspace, params.count("n"), LengthRange{range->front(), range->back()});
  }
  // A captured call's are "file".
  return make_segments(workspace, params.count("n"),
                       from_name<SegmentShape>(params.text("segments")).value_or(SegmentShape{}));
}

inline FamilySpec segment_sum_family(const char* summary, bool allows_empty) {
  return {
      .summary = summary,
      .axes = {SegmentSumTypes::axis(), item_count_axis(), segment_axis(allows_empty),
               Axis::distributions()},
      .suites = {.quick = {"type=f32 n=2^12,2^24"},
                 .ci = {"type=u32,f32 n=2^24", "n=2^24 segments=tiny"},
                 .full = {"type=f32 n=2^24",
                          concat("type=u32,f32,f64 n=2^16,2^26 segments=medium,tiny,huge,skewed",
                                 allows_empty ? ",empty" : "")}},
      .nonsense = sums_to_nan,
      .declines = declines_past_int,
  };
}

}  // namespace cubscope
