#include "reports/document/sheet.hpp"

#include <fmt/format.h>

#include <utility>

#include "reports/document/escape.hpp"

namespace cubscope {
namespace {

std::string render(const std::string& text) { return escape_csv(text); }

std::string render(std::optional<double> number) {
  return number ? fmt::format("{:.15g}", *number) : "";
}

}  // namespace

std::string render_csv(const Sheet& sheet) {
  std::string text;
  for (const std::vector<SheetCell>& row : sheet) {
    const char* separator = "";
    for (const SheetCell& cell : row) {
      text += std::exchange(separator, ",");
      text += std::visit([](const auto& content) { return render(content); }, cell);
    }
    text += '\n';
  }
  return text;
}

}  // namespace cubscope
