#pragma once

#include <string>

#include "reports/model/results.hpp"

namespace cubscope {

/// The text shown after a run: the machine, each workload's variants from the fastest down, the
/// findings, and the totals.
std::string render_table(const Results& results);

}  // namespace cubscope
