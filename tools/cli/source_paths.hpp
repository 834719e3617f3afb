#pragma once

#include <filesystem>

#include "core/finding.hpp"

namespace cubscope {

/// Makes each finding's file a path from `root`. A finding has the path that the compiler was
/// given, which may start in any folder. Files that cannot be told stay as they are.
void place_under(const std::filesystem::path& root, Findings& findings,
                 const std::filesystem::path& program);

}  // namespace cubscope
