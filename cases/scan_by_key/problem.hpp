#pragma once

#include "cases/segmented.hpp"

namespace cubscope {

/// Inclusive sums that start again with each run of equal u32 keys.
class ScanByKeyProblem : public Problem {
 public:
  static constexpr const char* family = "scan_by_key";

  ScanByKeyProblem(const Params& params, Workspace& workspace);
  void check(Executor executor, Verdict& verdict) const override;

  Array values;
  Segments runs;
  Array keys;
  Array sums;
  /// At worst each tile adds its sum to that of the tile before.
  Summation summation{.items_per_link = 512};
};

}  // namespace cubscope
