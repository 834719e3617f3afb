#pragma once

#include "validators/folds.hpp"

namespace cubscope {

/// Rule `value`: `value[0]` is the least of `keys`, or the largest, and `index[0]` the first place
/// that has it. `keys` is not empty, and has no NaN.
inline Findings check_extreme(Executor executor, Array keys, bool largest, Array value,
                              Array index) {
  const Arithmetic search{
      .operation = largest ? Arithmetic::Operation::max : Arithmetic::Operation::min,
      .accumulator = keys.type,
      .items = keys};
  Findings findings =
      explain_wrong(executor, index, judge_arithmetic(executor, search, index, true).wrong);
  append(findings, explain_wrong(executor, value, judge_arithmetic(executor, search, value).wrong));
  return findings;
}

}  // namespace cubscope
