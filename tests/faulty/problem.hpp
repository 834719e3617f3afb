#pragma once

#include "bench/case.hpp"

namespace cubscope {

/// Copy an array. Variants run in the order of their names, so those called "right" show that a
/// run keeps what came before a fault and goes on after it.
class CopyProblem : public Problem {
 public:
  static constexpr const char* family = "faulty";

  CopyProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  /// Copies all but the last `short_by` items.
  void copy(const Trial& trial, std::size_t short_by = 0) const {
    trial.workspace().executor().copy(output.data, input.data,
                                      (input.size - short_by) * byte_width(input.type));
  }

  Array input;
  Array output;
};

}  // namespace cubscope
