#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"

// The charts of a report's times. Each is empty if the runs have nothing for it.

namespace cubscope {

/// Bytes a second against n, beside the measured ceiling, for each workload that has several n.
std::vector<Block> throughput_figures(const Overlay& overlay);

/// The fastest top-k variant at each shape.
std::vector<Block> topk_figures(const Overlay& overlay);

/// Each way of sorting tiles, as a multiple of the time in shared memory.
std::vector<Block> block_sort_figures(const Overlay& overlay);

}  // namespace cubscope
