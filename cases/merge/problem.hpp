#pragma once

#include "bench/case.hpp"

namespace cubscope {

/// The input holds two sorted lists, one after the other. Keys that tie may come in any order.
class MergeProblem : public Problem {
 public:
  static constexpr const char* family = "merge";
  using Keys = TypeList<std::uint32_t, std::uint64_t>;

  MergeProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  std::size_t split;  ///< Where the second list begins.
  Array keys_in;
  Array keys_out;
  Array values_in;
  Array values_out;
};

}  // namespace cubscope
