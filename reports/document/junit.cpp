#include "reports/document/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "reports/document/escape.hpp"

namespace cubscope {
namespace {

std::string escape_lines(const std::string& text) {
  std::string escaped;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    escaped += escape_markup(line) + '\n';
  }
  return escaped;
}

std::string render(const TestCase& test) {
  constexpr std::array tags{"", "failure", "error", "skipped"};
  const std::string message = escape_markup(test.message);
  const std::string content = test.outcome == TestOutcome::passed
                                  ? fmt::format("<system-out>{}</system-out>", message)
                                  : fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                                                tags.at(static_cast<std::size_t>(test.outcome)),
                                                message, escape_lines(test.details));
  return fmt::format("  <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     escape_markup(test.group), escape_markup(test.name), content);
}

}  // namespace

std::string render_junit(const std::vector<TestSuite>& suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cubscope\">\n";
  for (const TestSuite& suite : suites) {
    const auto count = [&](TestOutcome outcome) {
      return std::ranges::count(suite.cases, outcome, &TestCase::outcome);
    };
    xml += fmt::format(
        " <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        escape_markup(suite.name), suite.cases.size(), count(TestOutcome::failure),
        count(TestOutcome::error), count(TestOutcome::skipped));
    for (const TestCase& test : suite.cases) {
      xml += render(test);
    }
    xml += " </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace cubscope
