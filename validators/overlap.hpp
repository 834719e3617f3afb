#pragma once

#include <vector>

#include "core/finding.hpp"
#include "gpu/array.hpp"

namespace cubscope {

/// Rule `overlap`: no two arrays share a byte. Absent and empty arrays overlap nothing.
Findings check_disjoint(const std::vector<Array>& arrays);

}  // namespace cubscope
