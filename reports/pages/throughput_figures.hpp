#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"

namespace cubscope {

/// Bytes a second against n, beside the measured ceiling, for each workload that has several n; or
/// for all, where none has. Under three sizes they are bars.
std::vector<Block> throughput_figures(const Overlay& overlay);

}  // namespace cubscope
