#pragma once

#include <vector>

#include "reports/model/results.hpp"

namespace cubscope {

/// An earlier check, of one program or merged from many, whose findings are known.
class Baseline {
 public:
  Baseline(CheckSummary check, const std::vector<ReportedFinding>& findings);

  /// False if it is new whatever else the run finds.
  [[nodiscard]] bool may_know(const ReportedFinding& found) const;

  /// Marks each finding of one program's check as known or new, and enters what else has changed.
  void apply(CheckSummary& check, std::vector<ReportedFinding>& findings) const;

 private:
  CheckSummary check_;
  std::vector<ReportedFinding> findings_;
};

}  // namespace cubscope
