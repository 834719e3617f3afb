#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/model/figure_spec.hpp"
#include "reports/pages/overlay.hpp"

// The charts of a report's times. Each is empty if the runs have nothing for it.

namespace cubscope {

/// Bytes a second against n, beside the measured ceiling, for each workload that has several n.
/// Where none has, each gets bars.
std::vector<Block> throughput_figures(const Overlay& overlay);

/// The charts that a family asks for.
std::vector<Block> family_figures(const Overlay& overlay, const FamilyFigure& figure);

}  // namespace cubscope
