#include "reports/document/text_table.hpp"

#include <algorithm>

#include "reports/document/escape.hpp"

namespace cubscope {

void TextLayout::fit(const std::vector<TextRow>& rows) {
  // One long cell should not push every other row's columns off the screen.
  constexpr std::size_t widest = 110;
  for (const TextRow& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::clamp(width_of(row[i]), columns[i].width, widest);
    }
  }
}

std::string TextLayout::render(const TextRow& row) const {
  std::string line(indent, ' ');
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto [width, is_numeric] = columns.at(i);
    const std::string cell = printable(row[i]);
    const std::string padding(width - std::min(width_of(cell), width), ' ');
    line.append(is_numeric ? padding + cell : cell + padding).append(gap, ' ');
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string TextLayout::render_all(const std::vector<TextRow>& rows) const {
  std::string lines;
  for (const TextRow& row : rows) {
    lines += render(row);
  }
  return lines;
}

}  // namespace cubscope
