#pragma once

#include <string>

namespace cubscope {

/// What `check --cflags` prints.
std::string compiler_flags();

}  // namespace cubscope
