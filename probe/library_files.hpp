#pragma once

#include <optional>
#include <string_view>

#include "core/call_spec.hpp"

namespace cubscope {

/// Whose header this is, the checked ones included. Not all that is under cub/ or thrust/ is
/// theirs: their examples and tests are users' programs, and users have folders of those names.
std::optional<Library> library_of_file(std::string_view path);

}  // namespace cubscope
