#include "reports/terminal/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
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

std::string github_annotations(std::vector<ReportedFinding> findings) {
  // Of each severity, in one step of a job.
  constexpr std::size_t most_shown = 10;
  std::ranges::stable_sort(findings, {}, &ReportedFinding::is_known);
  std::map<Severity, std::vector<Finding>> by_severity;
  for (ReportedFinding& reported : findings) {
    Finding& finding = reported.finding;
    if (reported.is_known()) {
      finding.message = concat("Known ", name_of(finding.severity), ": ", finding.message);
      finding.severity = Severity::note;
    }
    by_severity[finding.severity].push_back(finding);
  }
  std::string text;
  for (auto& [severity, alike] : by_severity) {
    if (alike.size() > most_shown) {
      // One more annotation would itself be left out.
      alike[most_shown - 1].fix += fmt::format(
          "\nGitHub shows {} {}s; the log has {} more.", most_shown,
          severity == Severity::note ? "notice" : name_of(severity), alike.size() - most_shown);
    }
    for (const Finding& finding : alike) {
      text += github_annotation(finding);
    }
  }
  return text;
}

}  // namespace cubscope
