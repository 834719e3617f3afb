#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// The key and the length of each run of equal u32 keys.
class RunLengthProblem : public Problem {
 public:
  static constexpr const char* family = "run_length";

  RunLengthProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Segments runs;
  Array keys_in;
  Array keys_out;
  Array lengths;
  Array count;
};

}  // namespace cubscope
