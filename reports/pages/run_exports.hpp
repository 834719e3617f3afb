#pragma once

#include <vector>

#include "reports/document/junit.hpp"
#include "reports/document/sheet.hpp"
#include "reports/model/merge.hpp"

// Runs in the formats that other programs read.

namespace cubscope {

/// A row for each configuration of each run; or for each site or finding, if the runs have only
/// those.
Sheet runs_as_sheet(const std::vector<NamedResults>& runs);

/// A suite for each run.
std::vector<TestSuite> runs_as_tests(const std::vector<NamedResults>& runs);

}  // namespace cubscope
