#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/plan/registry.hpp"

namespace cubscope {

/// For each flag, the values that it takes; none for free text or a file.
using Flags = std::map<std::string, std::vector<std::string>>;

/// A script for bash, and for zsh after `bashcompinit`.
std::string completion_script(const std::string& program, std::map<std::string, Flags> commands,
                              const Registry& registry);

}  // namespace cubscope
