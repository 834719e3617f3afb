#pragma once

#include "cases/sums.hpp"

namespace cubscope {

class ScanProblem : public Problem {
 public:
  static constexpr const char* family = "scan";

  ScanProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array input;
  Array output;
  /// At worst each tile, of this many items at least, adds its sum to that of the tile before.
  Summation summation{.items_per_link = 1024};
};

}  // namespace cubscope
