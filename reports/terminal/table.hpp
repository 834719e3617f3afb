#pragma once

#include <string>

#include "reports/model/results.hpp"

namespace cubscope {

/// The text shown after a run: the machine, the scorecard, each workload's variants from the
/// fastest down, the findings, and the conclusions. Unless `with_times`, only failures are listed.
std::string render_table(const Results& results, bool with_times = true);

}  // namespace cubscope
