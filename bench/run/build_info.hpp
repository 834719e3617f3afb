#pragma once

#include <string>
#include <string_view>

#include "reports/model/context.hpp"

namespace cubscope {

BuildInfo build_info();

/// The version of the CUB that nvcc includes, such as "3.0.1".
std::string cub_version();

/// Shortens the path of one of the project's own source files; leaves others as they are.
std::string_view relative_to_sources(std::string_view path);

}  // namespace cubscope
