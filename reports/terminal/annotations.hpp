#pragma once

#include <string>
#include <vector>

#include "reports/model/checks.hpp"

namespace cubscope {

/// A workflow command, with its newline, that makes GitHub Actions show a finding at its line.
std::string github_annotation(const Finding& found);

/// Those of all the findings, the new ones first, and how many of them GitHub will not show. A
/// known one is a notice.
std::string github_annotations(std::vector<ReportedFinding> findings);

}  // namespace cubscope
