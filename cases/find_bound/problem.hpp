#pragma once

#include <cstdint>

#include "bench/case.hpp"

namespace cubscope {

/// For each of n values, its lower or upper bound among n sorted u32. Those are 2, 2, 5, 5, 8 and
/// so on, so that values tie, fall in gaps, and lie beyond both ends.
class FindBoundProblem : public Problem {
 public:
  static constexpr const char* family = "find_bound";
  using Item = std::uint32_t;

  FindBoundProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  bool is_upper;
  Array sorted;
  Array values;
  Array bounds;
};

}  // namespace cubscope
