#pragma once

#include <cstddef>
#include <cstdint>

#include "bench/case.hpp"

namespace cubscope {

/// The index of the first u32 with its top bit set, or n if there is none. Half of the items after
/// it have that bit too.
class FindProblem : public Problem {
 public:
  static constexpr const char* family = "find";
  using Item = std::uint32_t;

  struct Matches {
    CUBSCOPE_HOST_DEVICE bool operator()(Item item) const { return item >> 31 != 0; }
  };

  FindProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array index;

 private:
  std::size_t first_match_;
};

}  // namespace cubscope
