#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"

// What a report shows of profiles.

namespace cubscope {

/// Empty if the run is none.
std::vector<Text> profile_conclusions(const Layer& layer);

std::vector<Block> site_blocks(const Overlay& overlay);

std::vector<Block> advice_blocks(const Overlay& overlay);

}  // namespace cubscope
