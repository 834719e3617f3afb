#pragma once

#include <string>

#include "reports/trends/scorecard.hpp"

namespace cubscope {

/// Its bars, after an empty line. Nothing for one family.
std::string render_scorecard(const Scorecard& card);

}  // namespace cubscope
