#pragma once

#include "cases/sums.hpp"

namespace cubscope {

class ReduceProblem : public Problem {
 public:
  static constexpr const char* family = "reduce";

  ReduceProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array sum;
  Summation summation = summations::reduce;
};

}  // namespace cubscope
