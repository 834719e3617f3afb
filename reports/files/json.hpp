#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/model/results.hpp"

namespace cubscope {

/// Raised only by a change that older readers would misread; new fields do not raise it.
constexpr int schema_version = 1;

enum class JsonLayout : std::uint8_t { indented, one_line };

/// Ends with a newline.
std::string to_json(const Results& results, JsonLayout layout = JsonLayout::indented);

/// Throws if `text` is not a result document of a known version.
Results results_from_json(std::string_view text);

/// How a process of the catalogue tells `cubscope diagnose` what it saw.
std::string to_json(Attempt attempt);
Attempt attempt_from_json(std::string_view text);

}  // namespace cubscope
