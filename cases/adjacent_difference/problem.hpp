#pragma once

#include "cases/elementwise.hpp"

namespace cubscope {

/// Each item less the one before it; the first is copied.
class DifferenceProblem : public Problem {
 public:
  static constexpr const char* family = "adjacent_difference";

  DifferenceProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array output;
};

}  // namespace cubscope
