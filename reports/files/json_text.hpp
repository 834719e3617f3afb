#pragma once

#include <string_view>

#include "reports/files/json_codec.hpp"
#include "reports/files/read.hpp"

namespace cubscope {

/// Parses within the limits, or throws. NaN and infinities, which Google Benchmark writes though
/// JSON has none, become null.
Json parse_json(std::string_view text, Detail detail);

}  // namespace cubscope
