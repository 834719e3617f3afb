#include "tools/check_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/usage_error.hpp"
#include "reports/annotations.hpp"
#include "reports/result_file.hpp"
#include "tools/checked_run.hpp"
#include "tools/context.hpp"
#include "tools/exit_status.hpp"
#include "tools/locations.hpp"

namespace cubscope {
namespace {

/// Those of the flags, and those that the environment has for runs without this command.
std::string all_suppressions(std::vector<std::string> suppressions) {
  std::ranges::for_each(suppressions, Suppression::parse);
  if (const char* inherited = std::getenv(variables::suppress)) {
    Suppression::parse_list(inherited);
    suppressions.emplace_back(inherited);
  }
  return fmt::to_string(fmt::join(suppressions, std::string(1, Suppression::separator)));
}

/// Prints findings as they come, and passes signals on, until the program ends.
Subprocess::Ending follow(CheckedRun& run, const Interrupts& interrupts,
                          std::optional<int>& interrupt) {
  std::vector<std::string> printed;
  for (;;) {
    const std::optional<Subprocess::Ending> ending = run.process().wait(Seconds(0.1));
    for (const Ledger::Entry& entry : run.ledger().entries()) {
      const std::string text = to_string(entry.finding);
      if (!entry.provisional && std::ranges::find(printed, text) == printed.end()) {
        fmt::print(stderr, "{}\n", printed.emplace_back(text));
      }
    }
    if (const std::optional<int> signal = interrupts.take()) {
      if (!ending) {
        run.process().send(interrupt ? SIGKILL : *signal);
      }
      interrupt = signal;
    }
    if (ending) {
      return *ending;
    }
  }
}

Results collect(const Ledger& ledger, const CheckArguments& arguments,
                const Subprocess::Ending& ending) {
  const Ledger::Totals totals = ledger.totals();
  Results results;
  CheckSummary& summary = results.check.emplace(CheckSummary{
      .program = arguments.program,
      .level = std::string(name_of(arguments.level)),
      .checked = totals.processes != 0,
      .observed = totals.unobserved == 0,
      .exit_status = ending.status,
      .signal = ending.signal,
      .suppressed = totals.suppressed,
      .dropped = totals.dropped,
  });
  for (const auto& [api, made, validated] : ledger.calls()) {
    summary.calls.push_back({api, made, validated});
  }
  for (const Ledger::Entry& entry : ledger.entries()) {
    if (entry.count != 0) {
      results.findings.push_back({"", entry.finding, entry.count});
    }
  }
  return results;
}

std::size_t count(const std::vector<ReportedFinding>& findings, Severity severity) {
  return static_cast<std::size_t>(std::ranges::count(
      findings, severity,
      [](const ReportedFinding& reported) { return reported.finding.severity; }));
}

std::string counted(std::uint64_t number, const char* noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

void print_summary(const CheckSummary& summary, const std::vector<ReportedFinding>& findings) {
  std::uint64_t calls = 0;
  for (const CheckedCalls& api : summary.calls) {
    fmt::print(stderr, "  {}: {}, {} validated\n", api.api, counted(api.calls, "call"),
               counted(api.validated, "result"));
    calls += api.calls;
  }
  fmt::print(stderr, "cubscope: {} checked at level {}: {}, {}, {}{}\n", counted(calls, "call"),
             summary.level, counted(count(findings, Severity::error), "error"),
             counted(count(findings, Severity::warning), "warning"),
             counted(count(findings, Severity::note), "note"),
             summary.suppressed != 0 ? fmt::format(", {} suppressed", summary.suppressed) : "");
}

/// GitHub wants paths from the repository's root, which is where its steps start.
void annotate(Finding finding) {
  const std::filesystem::path inside =
      std::filesystem::path(finding.file).lexically_relative(std::filesystem::current_path());
  if (!inside.empty() && *inside.begin() != "..") {
    finding.file = inside;
  }
  fmt::print("{}", github_annotation(finding));
}

int judge(const Results& results, const CheckSummary& summary, const CheckArguments& arguments) {
  if (!summary.checked) {
    fmt::print(stderr,
               "cubscope: '{}' is unchecked: it was not built with the flags from `cubscope check "
               "--cflags`, or includes no CUB header that they replace\n",
               arguments.program.front());
    return exit_status::bad_usage;
  }
  print_summary(summary, results.findings);
  const bool warned =
      arguments.fail_on == FailOn::warning && count(results.findings, Severity::warning) != 0;
  const bool failed = count(results.findings, Severity::error) != 0 || warned ||
                      summary.dropped != 0 || summary.exit_status != 0;
  return failed ? exit_status::failure : exit_status::success;
}

int run_program(const CheckArguments& arguments) {
  const std::string suppressions = all_suppressions(arguments.suppressions);
  const std::optional<ResultFile> file =
      arguments.out ? std::optional(ResultFile(*arguments.out)) : std::nullopt;
  const Interrupts interrupts;
  std::optional<int> interrupt;
  CheckedRun run(arguments.program, arguments.level, suppressions);
  const Subprocess::Ending ending = follow(run, interrupts, interrupt);

  Results results = collect(run.ledger(), arguments, ending);
  fmt::print(stderr, "{}", run.ledger().closing_words());
  if (ending.status != 0) {
    fmt::print(stderr, "cubscope: '{}' {}\n", arguments.program.front(), ending.describe());
  }
  if (arguments.github) {
    std::ranges::for_each(results.findings, annotate, &ReportedFinding::finding);
  }
  const int status = judge(results, results.check.value_or(CheckSummary{}), arguments);
  if (file) {
    results.context = context_with_gpu(arguments.command_line);
    results.context.complete = !interrupt;
    fmt::print(stderr, "Results: {}\n", file->save(results).string());
  }
  return interrupt ? exit_status::interrupted_by(*interrupt) : status;
}

}  // namespace

int check_command(const CheckArguments& arguments) {
  if (arguments.print_flags == !arguments.program.empty()) {
    throw UsageError("check takes either --cflags, or a program: cubscope check -- ./app");
  }
  // The flags are of no use without it.
  locations::checker();
  if (arguments.print_flags) {
    fmt::print("-I{}\n", fmt::join(locations::checked_headers(), " -I"));
    return exit_status::success;
  }
  return run_program(arguments);
}

}  // namespace cubscope
