#pragma once

#include <string>
#include <vector>

#include "reports/trends/tolerance.hpp"

namespace cubscope {

struct ReportArguments {
  std::vector<std::string> inputs;  ///< Files or folders.
  std::vector<std::string> outs;
  ToleranceOptions tolerance;
};

/// `cubscope report`. Throws `UsageError`; no result fails it.
void report_command(const ReportArguments& arguments);

}  // namespace cubscope
