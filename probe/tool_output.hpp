#pragma once

#include <string>
#include <vector>

namespace cubscope {

/// What a tool of binutils prints. It may run from inside a user's program, so it takes no shell,
/// no file and no signal. Throws `std::runtime_error` if it cannot start, or is silent for a
/// minute.
std::string output_of(const std::vector<std::string>& command);

}  // namespace cubscope
