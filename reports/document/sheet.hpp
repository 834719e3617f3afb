#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cubscope {

using SheetCell = std::variant<std::string, std::optional<double>>;

/// Rows for a spreadsheet. The first has the titles.
using Sheet = std::vector<std::vector<SheetCell>>;

std::string render_csv(const Sheet& sheet);

}  // namespace cubscope
