#include "reports/model/name_pattern.hpp"

#include <fmt/format.h>

#include "core/usage_error.hpp"

namespace cubscope {

std::regex compile_pattern(const std::string& source, const std::string& pattern) {
  if (pattern.size() > max_pattern_length) {
    throw UsageError(fmt::format("{} is longer than {} characters", source, max_pattern_length));
  }
  try {
    // libstdc++'s flag for a matcher that cannot take exponential time.
    return std::regex(
        pattern, std::regex::ECMAScript | std::regex::icase | std::regex_constants::__polynomial);
  } catch (const std::regex_error& error) {
    if (pattern.starts_with('*')) {
      throw UsageError(fmt::format(
          "{} takes a regular expression, and '{}' is a wildcard; did you mean '{}'?", source,
          pattern,
          std::regex_replace(std::regex_replace(pattern, std::regex(R"(^\*+|\.?\*+$)"), ""),
                             std::regex(R"(\.?\*+)"), ".*")));
    }
    throw UsageError(
        fmt::format("{} '{}' is not a regular expression: {}", source, pattern, error.what()));
  }
}

}  // namespace cubscope
