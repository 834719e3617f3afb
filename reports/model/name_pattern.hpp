#pragma once

#include <cstddef>
#include <regex>
#include <string>

namespace cubscope {

constexpr std::size_t max_pattern_length = 1000;

/// An ECMAScript pattern to search for in names, whatever their case. Throws `UsageError`, which
/// calls it by `source`: "--filter".
std::regex compile_pattern(const std::string& source, const std::string& pattern);

}  // namespace cubscope
