#pragma once

#include <string>
#include <vector>

#include "reports/trends/tolerance.hpp"

// The commands that only present results. They throw `UsageError`, and no result fails them.

namespace cubscope {

struct ReportArguments {
  std::vector<std::string> inputs;  ///< Files or folders.
  std::vector<std::string> outs;
  ToleranceOptions tolerance;
};

void report_command(const ReportArguments& arguments);
void history_command(const ReportArguments& arguments);

}  // namespace cubscope
