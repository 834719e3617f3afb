#pragma once

#include <string>
#include <vector>

namespace cubscope {

/// One suppression a line; `#` starts a comment. Throws `UsageError` with the line and the cause.
std::vector<std::string> read_suppressions(const std::string& path);

}  // namespace cubscope
