#pragma once

#include <vector>

#include "reports/model/checks.hpp"

namespace cubscope {

/// Adds another program's check. A finding that both have is kept once, with both their counts and
/// names. Those of benchmarks and diagnoses are left to the caller.
void add_check(CheckSummary& check, std::vector<ReportedFinding>& findings,
               const CheckSummary& more, const std::vector<ReportedFinding>& more_findings);

}  // namespace cubscope
