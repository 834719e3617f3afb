#include "reports/pages/run_exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/model/setup.hpp"
#include "reports/model/units.hpp"

// Runs as the rows of a spreadsheet, and as the test cases of JUnit.

namespace cubscope {
namespace {

/// A column for each, unless there are too many. The names have them in any case.
std::vector<std::string> axes_of(const std::vector<NamedResults>& runs) {
  constexpr std::size_t most_axes = 100;
  std::vector<std::string> axes;
  for (const NamedResults& run : runs) {
    for (const Entry& entry : run.results.entries) {
      for (const Parameter& parameter : entry.params) {
        if (std::ranges::count(axes, parameter.axis) == 0) {
          axes.push_back(parameter.axis);
        }
        if (axes.size() > most_axes) {
          return {};
        }
      }
    }
  }
  return axes;
}

std::vector<SheetCell> cells_of(const Measurement& measured) {
  return {measured.real_time,        measured.interval.low,
          measured.interval.high,    static_cast<double>(measured.rounds.size()),
          measured.items_per_second, measured.bytes_per_second,
          measured.bandwidth_share,  static_cast<double>(measured.temporary_bytes),
          measured.timing_mode};
}

Sheet findings_as_sheet(const std::vector<NamedResults>& runs) {
  Sheet sheet{{"name", "severity", "rule", "api", "file", "line", "message", "fix", "count", "run",
               "function", "baseline", "programs"}};
  for (const NamedResults& run : runs) {
    for (const ReportedFinding& reported : run.results.findings) {
      const Finding& finding = reported.finding;
      const char* age = reported.is_known() ? "known" : "new";
      sheet.push_back({reported.benchmark, std::string(name_of(finding.severity)),
                       std::string(name_of(finding.rule)), finding.api, finding.file,
                       static_cast<double>(finding.line), finding.message, finding.fix,
                       static_cast<double>(reported.count.value_or(1)), run.name,
                       reported.function.value_or(""), reported.known ? age : "",
                       fmt::to_string(fmt::join(
                           reported.programs.value_or(std::vector<std::string>{}), ", "))});
    }
  }
  return sheet;
}

Sheet sites_as_sheet(const std::vector<NamedResults>& runs) {
  Sheet sheet{{"id", "api", "file", "line", "function", "module", "operands", "calls", "gpu_us",
               "share", "call_us", "advice", "saved_us", "run"}};
  for (const NamedResults& run : runs) {
    for (const Site& site : run.results.profile.value_or(Profile{}).sites) {
      const Advice best = site.advice.empty() ? Advice{} : site.advice.front();
      sheet.push_back({site.id, site.api, site.place.file, static_cast<double>(site.place.line),
                       site.place.function, site.place.module, site.describe_operands(),
                       static_cast<double>(site.calls), site.gpu_us, site.share, site.call_us(),
                       best.change, best.saved_us, run.name});
    }
  }
  return sheet;
}

Sheet tunings_as_sheet(const std::vector<NamedResults>& runs) {
  Sheet sheet{{"name", "before_us", "after_us", "policy", "cub_policy", "obstacle", "run"}};
  for (const NamedResults& run : runs) {
    for (const Tuning& tuning : run.results.tunings.value_or(std::vector<Tuning>{})) {
      sheet.push_back({tuning.name, tuning.before_us, tuning.after_us, tuning.policy,
                       tuning.cub_policy, tuning.obstacle.value_or(""), run.name});
    }
  }
  return sheet;
}

TestCase test_of(const Tuning& tuning) {
  const TestOutcome otherwise = tuning.has_verdict() ? TestOutcome::passed : TestOutcome::error;
  return {"tune", tuning.name, tuning.fails ? TestOutcome::failure : otherwise, tuning.verdict()};
}

TestCase test_of(const Profile& profile) {
  if (profile.obstacle) {
    return {"profile", "program", TestOutcome::error, *profile.obstacle};
  }
  return profile.exit_status == 0 ? TestCase{"profile", "program"}
                                  : TestCase{"profile", "program", TestOutcome::error, "it failed"};
}

TestCase test_of(const Entry& entry) {
  constexpr std::array outcomes{TestOutcome::passed, TestOutcome::failure, TestOutcome::error,
                                TestOutcome::error, TestOutcome::skipped};
  const Status status = entry.known_bug ? Status::skipped : entry.status;
  return {entry.family, entry.name, outcomes.at(static_cast<std::size_t>(status)),
          entry.measurement ? format_time(entry.measurement->real_time) : entry.outcome()};
}

TestCase test_of(const Diagnosis& diagnosis) {
  const TestOutcome otherwise =
      diagnosis.outcome == Reproduction::skipped ? TestOutcome::skipped : TestOutcome::passed;
  return {
      "diagnose", diagnosis.name, diagnosis.is_failure() ? TestOutcome::failure : otherwise,
      diagnosis.fix_is_clean == false ? "the fix failed" : std::string(name_of(diagnosis.outcome))};
}

TestCase test_of(const CheckSummary& check) {
  if (const std::optional<std::string> obstacle = check.obstacle()) {
    return {"check", "program", TestOutcome::error, *obstacle};
  }
  if (check.dropped != 0) {
    return {"check", "program", TestOutcome::error, "some findings were left out"};
  }
  if (std::ranges::any_of(check.each_program(), &CheckedProgram::failed)) {
    return {"check", "program", TestOutcome::error,
            check.programs ? "one of them failed" : "it failed"};
  }
  return {"check", "program", TestOutcome::passed,
          fmt::to_string(fmt::join(check.changes(), "; "))};
}

TestCase test_of(const CheckedProgram& program) {
  if (program.failure || program.failed()) {
    return {"programs", program.name, TestOutcome::error,
            program.failure.value_or("it " + program.ending())};
  }
  return program.calls.empty()
             ? TestCase{"programs", program.name, TestOutcome::skipped, "nothing was checked"}
             : TestCase{"programs", program.name};
}

TestCase test_of(const ReportedFinding& reported, const CheckSummary& check) {
  const Finding& finding = reported.finding;
  const TestOutcome otherwise = reported.is_known() ? TestOutcome::skipped : TestOutcome::passed;
  return {"check",
          fmt::format("{}:{}{} [{}] {}", finding.file, finding.line, via_callers(finding),
                      name_of(finding.rule), finding.api),
          check.fails_on(reported) ? TestOutcome::failure : otherwise,
          (reported.is_known() ? "known: " : "") + finding.message + reported.in_programs(),
          to_string(finding)};
}

TestSuite suite_of(const NamedResults& run) {
  const Results& results = run.results;
  TestSuite suite{run.name};
  std::vector<TestCase>& tests = suite.cases;
  for (const Entry& entry : results.entries) {
    tests.push_back(test_of(entry));
  }
  for (const Diagnosis& diagnosis : results.diagnoses.value_or(std::vector<Diagnosis>{})) {
    tests.push_back(test_of(diagnosis));
  }
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    places.emplace(tests[i].name, i);
  }
  const CheckSummary check = results.check.value_or(CheckSummary{});
  for (const ReportedFinding& reported : results.findings) {
    if (const auto owner = places.find(reported.benchmark); owner != places.end()) {
      tests[owner->second].details += to_string(reported.finding) + '\n';
    } else {
      tests.push_back(test_of(reported, check));
    }
  }
  if (results.check) {
    tests.push_back(test_of(check));
  }
  for (const CheckedProgram& program : check.programs.value_or(std::vector<CheckedProgram>{})) {
    tests.push_back(test_of(program));
  }
  for (const Tuning& tuning : results.tunings.value_or(std::vector<Tuning>{})) {
    tests.push_back(test_of(tuning));
  }
  if (results.profile) {
    tests.push_back(test_of(*results.profile));
  }
  if (!results.context.is_whole()) {
    tests.push_back({"run", "complete", TestOutcome::error, "it was cut short, or lacks a shard"});
  }
  if (!results.has_result() &&
      std::ranges::count(tests, TestOutcome::error, &TestCase::outcome) == 0) {
    tests.push_back(
        {"run", "result", TestOutcome::error, "nothing was validated, timed or checked"});
  }
  return suite;
}

}  // namespace

Sheet runs_as_sheet(const std::vector<NamedResults>& runs) {
  if (std::ranges::all_of(runs,
                          [](const NamedResults& run) { return run.results.entries.empty(); })) {
    const auto is_tuning = [](const NamedResults& run) { return run.results.tunings.has_value(); };
    if (std::ranges::all_of(runs, is_tuning)) {
      return tunings_as_sheet(runs);
    }
    const auto is_profile = [](const NamedResults& run) { return run.results.profile.has_value(); };
    return std::ranges::any_of(runs, is_profile) ? sites_as_sheet(runs) : findings_as_sheet(runs);
  }
  Sheet sheet{{"name", "family", "variant", "status", "reason", "run", "gpu", "cub_version",
               "commit", "time_us", "low_us", "high_us", "rounds", "items_per_second",
               "bytes_per_second", "bandwidth_share", "temporary_bytes", "timing_mode"}};
  const std::size_t fixed_columns = sheet.front().size();
  const std::vector<std::string> axes = axes_of(runs);
  for (const std::string& axis : axes) {
    sheet.front().emplace_back("params." + axis);
  }
  for (const NamedResults& run : runs) {
    const Context& context = run.results.context;
    for (const Entry& entry : run.results.entries) {
      std::vector<SheetCell> row{
          entry.name,          entry.family, entry.variant,     std::string(name_of(entry.status)),
          entry.reason,        run.name,     gpu_name(context), context.build.cub,
          context.build.commit};
      if (entry.measurement) {
        std::ranges::move(cells_of(*entry.measurement), std::back_inserter(row));
      }
      row.resize(fixed_columns);
      for (const std::string& axis : axes) {
        const auto found = std::ranges::find(entry.params, axis, &Parameter::axis);
        row.emplace_back(found == entry.params.end() ? "" : found->value);
      }
      sheet.push_back(std::move(row));
    }
  }
  return sheet;
}

std::vector<TestSuite> runs_as_tests(const std::vector<NamedResults>& runs) {
  std::vector<TestSuite> suites(runs.size());
  std::ranges::transform(runs, suites.begin(), suite_of);
  return suites;
}

}  // namespace cubscope
