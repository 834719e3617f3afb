#pragma once

#include <cstddef>
#include <cstdint>

#include "bench/case.hpp"

namespace cubscope {

/// The items above a threshold with their indices, in input order. The outputs have exactly the
/// room that the right answer needs.
class SelectProblem : public Problem {
 public:
  static constexpr const char* family = "select_indexed";
  using Index = std::uint32_t;

  SelectProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  /// For a variant that leaves the count on the device. Others set `host_count`.
  Index* device_count(Trial& trial);

  Array input;
  float threshold;
  Array values;
  Array indices;
  std::size_t host_count = 0;

 private:
  Array device_count_;
};

}  // namespace cubscope
