#include "tools/cli/check_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/usage_error.hpp"
#include "reports/files/result_file.hpp"
#include "reports/terminal/annotations.hpp"
#include "tools/cli/checked_run.hpp"
#include "tools/cli/context.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/locations.hpp"
#include "tools/cli/source_paths.hpp"
#include "tools/cli/suppression_file.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/user_program.hpp"

namespace cubscope {
namespace {

/// Those of the flags and files, and those that the environment has for runs without this command.
std::string all_suppressions(const CheckArguments& arguments) {
  std::vector<std::string> suppressions = arguments.suppressions;
  std::ranges::for_each(suppressions, Suppression::parse);
  for (const std::string& file : arguments.suppression_files) {
    std::ranges::move(read_suppressions(file), std::back_inserter(suppressions));
  }
  if (const char* inherited = std::getenv(variables::suppress)) {
    Suppression::parse_list(inherited);
    suppressions.emplace_back(inherited);
  }
  return fmt::to_string(fmt::join(suppressions, std::string(1, Suppression::separator)));
}

/// Prints findings as they come.
ProgramOutcome follow(const std::vector<std::string>& program, CheckedRun& run) {
  std::vector<std::string> printed;
  const auto print_news = [&] {
    for (const Ledger::Entry& entry : run.findings_so_far()) {
      const std::string text = to_string(entry.finding);
      if (std::ranges::find(printed, text) == printed.end()) {
        terminal::print_error("{}\n", printed.emplace_back(text));
      }
    }
  };
  const ProgramOutcome outcome = run_user_program(program, run.variables(), print_news);
  run.close(outcome.left_a_process);
  print_news();
  return outcome;
}

CheckSummary summarise(const CheckedRun& run, const CheckArguments& arguments,
                       const Process::Ending& ending) {
  CheckSummary summary = run.summary();
  summary.program = {arguments.program.front()};
  summary.level = name_of(arguments.level);
  summary.exit_status = ending.status;
  summary.signal = ending.signal;
  summary.fail_on = arguments.fail_on == FailOn::error ? Severity::error : Severity::warning;
  return summary;
}

void print_summary(const CheckSummary& summary, const Findings& findings) {
  for (const std::string& line : summary.account()) {
    terminal::print_error("  {}\n", line);
  }
  const auto count = [&](Severity severity) {
    return counted(
        static_cast<std::uint64_t>(std::ranges::count(findings, severity, &Finding::severity)),
        std::string(name_of(severity)).c_str());
  };
  const std::optional<std::string> obstacle = summary.obstacle();
  const std::uint64_t unchecked = total_of(summary.unchecked_kernels);
  if (!obstacle || !findings.empty()) {
    terminal::print_error(
        "cubscope: {} checked at level {}: {}, {}, {}{}{}\n", summary.what_was_checked(),
        summary.level, count(Severity::error), count(Severity::warning), count(Severity::note),
        summary.suppressed != 0 ? fmt::format(", {} suppressed", summary.suppressed) : "",
        unchecked != 0
            ? fmt::format("; {} of CUB or Thrust ran unchecked", counted(unchecked, "kernel"))
            : "");
  }
  if (obstacle && first_error(findings) == nullptr) {
    terminal::print_error("cubscope: {}\n", *obstacle);
  }
}

int judge(const CheckSummary& summary, const Findings& findings) {
  const auto fails = [&](const Finding& finding) { return summary.fails_on(finding.severity); };
  if (std::ranges::any_of(findings, fails) || summary.dropped != 0) {
    return exit_status::failure;
  }
  if (summary.obstacle()) {
    return exit_status::no_verdict;
  }
  return summary.exit_status == 0 ? exit_status::success : exit_status::failure;
}

std::vector<std::string> inputs_of(const CheckArguments& arguments) {
  std::vector<std::string> inputs = files_named_by(arguments.program);
  inputs.insert(inputs.end(), arguments.suppression_files.begin(),
                arguments.suppression_files.end());
  return inputs;
}

int run_program(const CheckArguments& arguments) {
  const std::string suppressions = all_suppressions(arguments);
  const std::optional<ResultFile> file =
      arguments.out ? std::optional(ResultFile(*arguments.out, inputs_of(arguments), Times::none,
                                               Content::check))
                    : std::nullopt;
  // No signal ends this process before the findings are printed and saved.
  const Interrupts interrupts;
  CheckedRun run(arguments.level, suppressions);
  const auto [ending, interrupt, left_a_process] = follow(arguments.program, run);

  const FindingReader::Reading reading = run.conclusions();
  CheckSummary summary = summarise(run, arguments, ending);
  summary.suppressed += reading.suppressed;
  Results results{.check = summary};
  Findings findings;
  for (const Ledger::Entry& entry : reading.entries) {
    results.findings.push_back({"", findings.emplace_back(entry.finding), entry.count});
  }
  terminal::print_error("{}", run.ledger().closing_words(reading.entries));
  for (const std::string& remark : reading.remarks) {
    terminal::print_error("cubscope: {}\n", remark);
  }
  if (ending.status != 0) {
    terminal::print_error("cubscope: '{}' {}\n", arguments.program.front(), ending.describe());
  }
  if (arguments.github) {
    // GitHub wants paths from the repository's root, which is where its steps start.
    place_under(std::filesystem::current_path(), findings, arguments.program.front());
    for (const Finding& finding : findings) {
      terminal::print("{}", github_annotation(finding));
    }
  }
  print_summary(summary, findings);
  if (file) {
    results.context = context_with_gpu(arguments.command_line);
    results.context.complete = !interrupt;
    terminal::print_error("{}", file->save_and_describe(results));
  }
  return interrupt ? exit_status::interrupted_by(*interrupt) : judge(summary, findings);
}

/// The shell splits and expands the flags, and nvcc splits a path at its commas.
void require_plain_word(const std::string& folder) {
  if (const std::size_t odd = folder.find_first_of(" \t\n,*?[$`\"'\\"); odd != std::string::npos) {
    throw UsageError(fmt::format(
        "no flags can name '{}', because of the '{}' in it. Move cubscope to another folder",
        folder, folder[odd]));
  }
}

}  // namespace

int check_command(const CheckArguments& arguments) {
  if (arguments.print_flags == !arguments.program.empty()) {
    throw UsageError("check takes either --cflags, or a program: cubscope check -- ./app");
  }
  // The flags are of no use without it.
  locations::checker();
  if (arguments.print_flags) {
    std::ranges::for_each(locations::checked_headers(), require_plain_word);
    // The last two are for the lines of a finding's callers.
    terminal::print_verbatim(
        fmt::format("-I{} -Xcompiler=-g1 -Xcompiler=-fno-optimize-sibling-calls\n",
                    fmt::join(locations::checked_headers(), " -I")));
    return exit_status::success;
  }
  return run_program(arguments);
}

}  // namespace cubscope
