#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/model/figure_spec.hpp"
#include "reports/model/merge.hpp"
#include "reports/trends/tolerance.hpp"

namespace cubscope {

/// Conclusions, then charts, findings, comparisons and history. `runs` is not empty.
Document report_document(const std::vector<NamedResults>& runs, const ToleranceOptions& tolerance,
                         const std::vector<FamilyFigure>& figures);

}  // namespace cubscope
