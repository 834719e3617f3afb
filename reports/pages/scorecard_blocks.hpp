#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"
#include "reports/trends/scorecard.hpp"

namespace cubscope {

/// Whether the card is as fast as it should be, and where it is not.
std::vector<Text> scorecard_conclusions(const Scorecard& card, const Context& context);

/// A picture and a table for each run. Where none had a GPU, those of the references.
std::vector<Block> scorecard_blocks(const Overlay& overlay);

}  // namespace cubscope
