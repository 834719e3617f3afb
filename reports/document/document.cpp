#include "reports/document/document.hpp"

#include <algorithm>

namespace cubscope {

bool Section::has_words() const {
  return !std::ranges::all_of(
      blocks, [](const Block& block) { return std::holds_alternative<Gallery>(block); });
}

std::vector<Block> unless_empty(Table table) {
  if (table.rows.empty()) {
    return {};
  }
  for (auto column = std::ssize(table.columns); column-- > 0;) {
    if (std::ranges::all_of(table.rows, [&](const std::vector<Text>& row) {
          return row.begin()[column].text.empty();
        })) {
      table.columns.erase(table.columns.begin() + column);
      for (std::vector<Text>& row : table.rows) {
        row.erase(row.begin() + column);
      }
    }
  }
  return {std::move(table)};
}

std::vector<Block> unless_empty(Gallery gallery) {
  return gallery.figures.empty() ? std::vector<Block>{} : std::vector<Block>{std::move(gallery)};
}

}  // namespace cubscope
