#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/model/figure_spec.hpp"
#include "reports/pages/overlay.hpp"

namespace cubscope {

/// The charts that the families ask for. Several may share a section.
std::vector<Section> family_sections(const Overlay& overlay,
                                     const std::vector<FamilyFigure>& figures);

}  // namespace cubscope
