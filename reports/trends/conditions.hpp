#pragma once

#include "reports/trends/comparison.hpp"

namespace cubscope {

/// Adds the faults, obstacles and notes that come from anything but times: unlike or incomplete
/// runs, gaps in a profile, and what a check found. The profiles are without their accepted sites.
void judge_conditions(Comparison& comparison, const Results& base, const Results& latest);

}  // namespace cubscope
