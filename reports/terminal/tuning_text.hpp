#pragma once

#include <string>

#include "reports/model/tuning.hpp"

namespace cubscope {

/// Without its code.
std::string render_tuning(const Tuning& tuning);

}  // namespace cubscope
