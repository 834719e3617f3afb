#pragma once

#include "cases/selecting.hpp"

namespace cubscope {

/// Two ways: the items below a limit fill one output from the front, and the rest from the back.
/// Three ways: half of the rest, those below a second limit, go apart, and each part has an output.
class PartitionProblem : public Problem {
 public:
  static constexpr const char* family = "partition";
  using Items = TypeList<std::uint32_t, double>;

  PartitionProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  bool by_flags;
  bool three_ways;
  Array input;
  std::uint64_t first_limit;  ///< As raw bits.
  std::uint64_t second_limit;
  Array labels;  ///< The launch may read them only `by_flags`.
  Array first;
  Array second;
  Array rest;
  Array counts;  ///< Of all parts but the rest.
};

}  // namespace cubscope
