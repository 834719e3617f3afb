#include <algorithm>
#include <ranges>

#include "reports/document/document.hpp"
#include "reports/document/escape.hpp"

namespace cubscope {
namespace {

std::string render(const Text& paragraph) { return printable(paragraph.text) + '\n'; }

std::string render(const Gallery& /*figures*/) { return ""; }

std::string render(const Table& table) {
  // One long cell should not push every other row's columns off the screen.
  constexpr std::size_t widest = 110;
  std::vector<std::vector<Text>> rows(1);
  std::ranges::transform(table.columns, std::back_inserter(rows.front()), &Column::title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.columns.size());
  for (const std::vector<Text>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::clamp(width_of(row[i].text), widths[i], widest);
    }
  }
  std::string text;
  for (const std::vector<Text>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i].text);
      const std::string padding(widths[i] - std::min(width_of(cell), widths[i]), ' ');
      line.append("  ").append(table.columns[i].is_numeric ? padding + cell : cell + padding);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace

std::string render_text(const Document& document) {
  std::string text;
  for (const Section& section : std::views::reverse(document.sections)) {
    if (section.has_words()) {
      text += printable(section.title) + '\n';
      for (const Block& block : section.blocks) {
        text += std::visit([](const auto& content) { return render(content); }, block);
      }
      text += '\n';
    }
  }
  for (const Text& conclusion : std::views::reverse(document.conclusions)) {
    text += render(conclusion);
  }
  return text;
}

}  // namespace cubscope
