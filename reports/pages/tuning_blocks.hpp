#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"

namespace cubscope {

std::vector<Text> tuning_conclusions(const Layer& layer);
std::vector<Block> tuning_blocks(const Overlay& overlay);

}  // namespace cubscope
