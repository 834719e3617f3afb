#pragma once

#include <string_view>

#include "bench/input/key_file.hpp"

namespace cubscope {

/// docs/own-data.md has the rules. Throws `UsageError`, with the line.
KeyFile keys_from_text(std::string_view text, const KeySource& source);

}  // namespace cubscope
