#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// For each run of equal u32 keys, the key and the sum of its values.
class ReduceByKeyProblem : public Problem {
 public:
  static constexpr const char* family = "reduce_by_key";

  ReduceByKeyProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array values;
  Segments runs;
  Array keys_in;
  Array keys_out;
  Array sums;
  Array count;
  Summation summation = summations::by_key;
};

}  // namespace cubscope
