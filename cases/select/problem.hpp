#pragma once

#include "cases/selecting.hpp"

namespace cubscope {

/// The items below a limit, in their order, and their number.
class FilterProblem : public Problem {
 public:
  static constexpr const char* family = "select";

  FilterProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  bool by_flags;
  Array input;
  std::uint64_t limit;  ///< As raw bits.
  Array labels;         ///< The launch may read them only `by_flags`.
  Array output;
  Array count;
};

}  // namespace cubscope
