#pragma once

#include "cases/sums.hpp"

namespace cubscope {

class ScanProblem : public Problem {
 public:
  static constexpr const char* family = "scan";

  ScanProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array output;
  Summation summation = summations::scan;
};

}  // namespace cubscope
