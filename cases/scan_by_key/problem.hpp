#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// Inclusive sums that start again with each run of equal u32 keys.
class ScanByKeyProblem : public Problem {
 public:
  static constexpr const char* family = "scan_by_key";

  ScanByKeyProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array values;
  Segments runs;
  Array keys;
  Array sums;
  Summation summation = summations::by_key;
};

}  // namespace cubscope
