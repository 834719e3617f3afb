#pragma once

#include "cases/elementwise.hpp"

namespace cubscope {

/// A launch finds the input in `output`, and adds one to each item there. A second visit shows.
class ForEachProblem : public Problem {
 public:
  static constexpr const char* family = "for_each";

  ForEachProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array output;
};

}  // namespace cubscope
