#include "reports/pages/comparison_exports.hpp"

#include <fmt/format.h>

#include "reports/document/escape.hpp"
#include "reports/document/junit.hpp"
#include "reports/document/sheet.hpp"
#include "reports/files/json_codec.hpp"
#include "reports/files/json_fields.hpp"
#include "reports/pages/comparison_page.hpp"

// A comparison for programs to read: as CSV, JUnit and JSON.

namespace cubscope {

// NOLINTBEGIN(misc-use-anonymous-namespace): `encode` would not find them there.
static void visit_fields(auto& field, Difference& difference) {
  field("what", difference.what);
  field("base", difference.base);
  field("new", difference.latest);
}

static void visit_fields(auto& field, KernelChange& kernel) {
  field("name", kernel.name);
  field("base_time", kernel.base_time);
  field("new_time", kernel.new_time);
  field("changes", kernel.changes);
}

static void visit_fields(auto& field, ComparedCase& one) {
  field("name", one.name);
  field("verdict", one.ruling);
  field("fails", one.fails);
  field("in_doubt", one.is_in_doubt);
  field("accepted", one.is_accepted);
  field("is_reference", one.is_reference);
  field("base_time", one.base_time);
  field("new_time", one.new_time);
  field("ratio", one.ratio);
  field("interval", one.interval);
  field("not_excluded", one.not_excluded);
  field("tolerance", one.tolerance);
  field("base_rounds", one.base_rounds);
  field("new_rounds", one.new_rounds);
  field("remark", one.remark);
  field("explanation", one.explanation);
  field("kernels", one.kernels);
}
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

Sheet sheet_of(const Comparison& comparison) {
  Sheet sheet{{"name", "verdict", "fails", "base_us", "new_us", "ratio", "ratio_low", "ratio_high",
               "base_rounds", "new_rounds", "remark", "accepted"}};
  const auto add_of_run = [&](const std::vector<std::string>& causes, GateAnswer answer) {
    const std::optional<double> none;
    for (const std::string& cause :
         comparison.options.gates ? causes : std::vector<std::string>()) {
      sheet.push_back({"run", std::string(name_of(answer)), "yes", none, none, none, none, none,
                       none, none, cause, "no"});
    }
  };
  add_of_run(comparison.faults, GateAnswer::failed);
  add_of_run(comparison.obstacles, GateAnswer::no_verdict);
  for (const ComparedCase& one : rows_of(comparison)) {
    const auto& interval = one.interval;
    sheet.push_back({one.name, std::string(name_of(one.ruling)), one.fails ? "yes" : "no",
                     one.base_time, one.new_time, one.ratio,
                     interval ? std::optional(interval->low) : std::nullopt,
                     interval ? std::optional(interval->high) : std::nullopt,
                     static_cast<double>(one.base_rounds), static_cast<double>(one.new_rounds),
                     one.remark, one.is_accepted ? "yes" : "no"});
  }
  return sheet;
}

TestSuite tests_of(const Comparison& comparison) {
  TestSuite suite{fmt::format("{} against {}", comparison.new_name, comparison.base_name)};
  const bool gates = comparison.options.gates;
  for (const std::string& fault : comparison.faults) {
    suite.cases.push_back(
        {"run", fault, gates ? TestOutcome::failure : TestOutcome::skipped, fault});
  }
  for (const std::string& obstacle : comparison.obstacles) {
    suite.cases.push_back(
        {"run", obstacle, gates ? TestOutcome::error : TestOutcome::skipped, obstacle});
  }
  if (!comparison.unmatched.empty()) {
    suite.cases.push_back(
        {"run", "accepted patterns", TestOutcome::skipped, describe_unmatched(comparison)});
  }
  for (const ComparedCase& one : rows_of(comparison)) {
    const bool is_decided =
        comparison.gates_times && one.ratio && one.is_gated() && one.ruling != Ruling::inconclusive;
    const TestOutcome undecided = one.is_in_doubt ? TestOutcome::error : TestOutcome::skipped;
    const TestOutcome otherwise = is_decided ? TestOutcome::passed : undecided;
    suite.cases.push_back(
        {one.family, one.name, one.fails ? TestOutcome::failure : otherwise, describe(one)});
  }
  return suite;
}

Json json_of(Comparison comparison) {
  const GateAnswer answer = comparison.answer();
  return {{"cubscope_summary", "comparison"},
          {"base", relative_or_name(comparison.base_name)},
          {"new", relative_or_name(comparison.new_name)},
          {"answer", name_of(answer)},
          {"fails", answer == GateAnswer::failed || answer == GateAnswer::no_verdict},
          {"gates_times", comparison.gates_times},
          {"threshold", comparison.options.tolerance.threshold},
          {"floor", comparison.options.tolerance.launch_floor()},
          {"allowance", encode(comparison.options.tolerance.allowance)},
          {"filter", encode(comparison.options.filter)},
          {"unmatched_patterns", comparison.unmatched},
          {"base_runs", comparison.base_runs},
          {"differences", encode(comparison.differences)},
          {"faults", comparison.faults},
          {"obstacles", comparison.obstacles},
          {"notes", comparison.notes},
          {"wholes", encode(comparison.wholes)},
          {"cases", encode(comparison.cases)}};
}

}  // namespace

std::string render_comparison(const Comparison& comparison, Format format) {
  switch (format) {
    case Format::html:
      return render_html(comparison_document(comparison));
    case Format::md:
      return render_markdown(comparison_document(comparison));
    case Format::csv:
      return render_csv(sheet_of(comparison));
    case Format::xml:
      return render_junit({tests_of(comparison)});
    default:
      return dump(json_of(comparison));
  }
}

}  // namespace cubscope
