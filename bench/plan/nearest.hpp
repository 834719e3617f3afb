#pragma once

#include <string>
#include <string_view>
#include <vector>

// Suggestions for a mistyped name, by edit distance. `candidates` is not empty.

namespace cubscope {

std::string nearest(std::string_view typed, const std::vector<std::string>& candidates);

/// The candidate with a part that is nearest to `typed`.
std::string nearest_containing(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace cubscope
