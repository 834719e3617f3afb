#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// The sum of each segment; 0 for an empty one.
class SegmentedReduceProblem : public Problem {
 public:
  static constexpr const char* family = "segmented_reduce";

  SegmentedReduceProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  [[nodiscard]] std::vector<int> read_offsets(const Trial& trial) const {
    return trial.workspace().executor().read(offsets.as<int>(), offsets.size);
  }

  // For the variants that work so. They throw `Declined` where that would take too long.
  void take_a_thread_a_segment(const Trial& trial);
  void take_a_call_a_segment() const;

  Array input;
  Segments segments;
  Array offsets;
  Array sums;
  Summation summation = summations::segmented_reduce;
};

}  // namespace cubscope
