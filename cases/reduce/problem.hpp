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
  /// A full GPU shares the items among this many threads at least, and then adds in a tree.
  Summation summation{.items_per_link = 1 << 14};
};

}  // namespace cubscope
