#pragma once

#include <string>
#include <vector>

#include "reports/model/context.hpp"

namespace cubscope {

/// The date, the command, the host and the build. `command_line` starts with the program.
Context basic_context(const std::vector<std::string>& command_line);

/// Adds the first GPU, for commands that measure nothing. Uses CUDA in this process.
Context context_with_gpu(const std::vector<std::string>& command_line);

}  // namespace cubscope
