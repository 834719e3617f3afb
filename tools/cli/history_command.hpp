#pragma once

#include "tools/cli/report_command.hpp"

namespace cubscope {

/// `cubscope history`. Throws `UsageError`; no change that it finds fails it.
void history_command(const ReportArguments& arguments);

}  // namespace cubscope
