#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// Inclusive sums that start again with each segment.
class SegmentedScanProblem : public Problem {
 public:
  static constexpr const char* family = "segmented_scan";

  SegmentedScanProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Segments segments;
  Array offsets;
  Array sums;
  Summation summation = summations::by_key;
};

}  // namespace cubscope
