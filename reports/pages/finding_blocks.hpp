#pragma once

#include <vector>

#include "reports/document/document.hpp"
#include "reports/pages/overlay.hpp"

// What a report shows of validators, `check` and `diagnose`.

namespace cubscope {

/// Each with its line, rule and fix, the new and the gravest first. Then what differs from a
/// baseline.
std::vector<Block> finding_blocks(const Overlay& overlay);

/// Those of a merged check.
std::vector<Block> program_blocks(const Overlay& overlay);

/// The aliasing map, and the other tables of attempts.
std::vector<Block> investigation_blocks(const Overlay& overlay);

std::vector<Block> catalogue_blocks(const Overlay& overlay);

/// A sentence each on the check, the diagnoses and the findings, where the run has them.
std::vector<Text> finding_conclusions(const Layer& layer);

}  // namespace cubscope
