#include "reports/terminal/annotations.hpp"

#include <fmt/format.h>

#include <string_view>

#include "reports/document/escape.hpp"
#include "reports/pages/sharing.hpp"

namespace cubscope {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    result += special.find(character) == std::string_view::npos
                  ? std::string(1, character)
                  : fmt::format("%{:02X}", static_cast<int>(character));
  }
  return result;
}

std::string as_message(std::string_view text) {
  return escaped(without_absolute_paths(text), "%\r\n");
}
std::string as_property(std::string_view text) { return escaped(text, "%\r\n:,"); }

}  // namespace

std::string github_annotation(const Finding& found) {
  const Finding finding = for_sharing(found);
  return fmt::format(
      "::{} file={},line={},title={}::{}\n",
      finding.severity == Severity::note ? "notice" : name_of(finding.severity),
      as_property(finding.file), finding.line,
      as_property(fmt::format("[{}] {}", name_of(finding.rule), finding.api)),
      as_message(finding.message + describe_callers(finding) + "\nfix: " + finding.fix));
}

}  // namespace cubscope
