#pragma once

#include "bench/case.hpp"

namespace cubscope {

/// The least or the largest item, and the first index at which it stands.
class ArgExtremeProblem : public Problem {
 public:
  static constexpr const char* family = "arg_extreme";
  using Items = TypeList<std::uint32_t, std::int64_t, float>;

  ArgExtremeProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  bool largest;
  Array input;
  Array value;
  Array index;
};

}  // namespace cubscope
