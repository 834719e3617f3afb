#pragma once

#include <string>
#include <vector>

#include "reports/trends/selection.hpp"

// The files that list what a team has decided to live with. Each holds up to 100 KiB.

namespace cubscope {

/// One suppression a line; `#` starts a comment. Throws `UsageError` with the line and the cause.
std::vector<std::string> read_suppressions(const std::string& path);

/// One pattern a line. Names have "#2" in them, so after other text `#` starts a comment only if no
/// digit follows. Throws `UsageError` with the cause.
std::vector<AcceptPattern> read_accepted(const std::string& path);

}  // namespace cubscope
