#pragma once

#include "cases/elementwise.hpp"

namespace cubscope {

/// The sum of two arrays, item by item.
class TransformProblem : public Problem {
 public:
  static constexpr const char* family = "transform";

  TransformProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array left;
  Array right;
  Array output;
};

}  // namespace cubscope
