#pragma once

#include <string>
#include <vector>

#include "reports/document/document.hpp"
#include "reports/merge.hpp"
#include "reports/trends/tolerance.hpp"

namespace cubscope {

/// Conclusions, then charts, findings, comparisons and history. `runs` is not empty.
Document report_document(const std::vector<NamedResults>& runs, const ToleranceOptions& tolerance);

}  // namespace cubscope
