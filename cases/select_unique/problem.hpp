#pragma once

#include "cases/selecting.hpp"

namespace cubscope {

/// The first of each run of equal keys, with its value if there are any, and their number.
class UniqueProblem : public Problem {
 public:
  static constexpr const char* family = "select_unique";

  UniqueProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array keys_in;
  Array values_in;
  Array keys_out;
  Array values_out;
  Array count;

 private:
  Array heads_;
};

}  // namespace cubscope
