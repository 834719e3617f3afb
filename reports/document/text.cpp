#include <algorithm>
#include <ranges>

#include "reports/document/document.hpp"
#include "reports/document/escape.hpp"
#include "reports/document/text_table.hpp"

namespace cubscope {
namespace {

std::string as_text(const Text& paragraph) { return printable(paragraph.text) + '\n'; }

std::string as_text(const Gallery& /*figures*/) { return ""; }

std::string as_text(const Listing& listing) {
  std::string text = as_text(Text(listing.caption));
  for (const std::string& line : listing.lines) {
    text += as_text(Text("| " + line));
  }
  return text;
}

std::string as_text(const Table& table) {
  TextLayout layout;
  std::vector<TextRow> rows(1);
  for (const Column& column : table.columns) {
    layout.columns.push_back({.is_numeric = column.is_numeric});
    rows.front().push_back(column.title);
  }
  for (const std::vector<Text>& row : table.rows) {
    std::ranges::transform(row, std::back_inserter(rows.emplace_back()), &Text::text);
  }
  layout.fit(rows);
  return layout.render_all(rows);
}

}  // namespace

std::string render_text(const Document& document) {
  std::string text;
  for (const Section& section : std::views::reverse(document.sections)) {
    if (section.has_words()) {
      text += printable(section.title) + '\n';
      for (const Block& block : section.blocks) {
        text += std::visit([](const auto& content) { return as_text(content); }, block);
      }
      text += '\n';
    }
  }
  for (const Text& conclusion : std::views::reverse(document.conclusions)) {
    text += as_text(conclusion);
  }
  return text;
}

}  // namespace cubscope
