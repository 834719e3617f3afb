#pragma once

#include <string>
#include <string_view>

// Absolute paths name users and their projects, so nothing that is made for sharing has one.

namespace cubscope {

/// An absolute path becomes one from the current folder if it lies under that, or else its last
/// part.
std::string relative_or_name(const std::string& path);

/// The same for each word of a text that is such a path.
std::string without_absolute_paths(std::string_view text);

}  // namespace cubscope
