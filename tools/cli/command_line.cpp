#include "tools/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <csignal>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/plan/nearest.hpp"
#include "bench/run/build_info.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"
#include "tools/cli/completion.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/history_command.hpp"
#include "tools/cli/list_command.hpp"
#include "tools/cli/options.hpp"
#include "tools/cli/terminal.hpp"

// Parses the command line, calls the subcommand, and turns what that throws into an exit status.

namespace cubscope {
namespace {

bool takes_program(std::string_view command) { return command == "check" || command == "profile"; }

/// Says more than CLI11 would about a word that it does not know.
void reject_leftovers(const CLI::App& command) {
  const std::vector<std::string> leftovers = command.remaining();
  if (leftovers.empty()) {
    return;
  }
  if (takes_program(command.get_name()) && !leftovers.front().starts_with('-')) {
    throw UsageError(fmt::format("put -- before the program: cubscope {} -- {}", command.get_name(),
                                 leftovers.front()));
  }
  std::vector<std::string> known;
  for (const CLI::App* subcommand : command.get_subcommands(nullptr)) {
    known.push_back(subcommand->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    known.push_back(option->get_name());
  }
  throw UsageError(fmt::format("unknown argument '{}'; did you mean '{}'?", leftovers.front(),
                               nearest(leftovers.front(), known)));
}

std::map<std::string, Flags> flags_by_command(const CLI::App& app) {
  std::map<std::string, Flags> commands;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    for (const CLI::Option* option : command->get_options()) {
      std::vector<std::string> choices;
      boost::split(choices, option->get_type_name(), boost::is_any_of("|"));
      if (option->nonpositional()) {
        commands[command->get_name()][option->get_name()] =
            choices.size() > 1 ? choices : std::vector<std::string>{};
      }
    }
  }
  return commands;
}

std::string version_line() {
  const BuildInfo build = build_info();
  return fmt::format("cubscope {} (commit {}), CUB {}, CUDA {}, architectures {}", build.version,
                     build.commit, build.cub, build.toolkit, build.architectures);
}

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Benchmarks CUB's primitives, and finds out why a call of them is wrong or slow.",
               "cubscope");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", version_line(), "Print the version, and CUB's");

  bool as_json = false;
  CLI::App* list = app.add_subcommand("list", "Show the families, variants, axes and suites");
  list->add_flag("--json", as_json, "Print JSON");

  RunArguments arguments;
  arguments.command_line.assign(argv, argv + argc);
  double timeout_seconds = arguments.options.timeout.count();
  CLI::App* run = app.add_subcommand("run", "Validate and time a suite");
  add_run_options(*run, arguments, timeout_seconds);

  CheckArguments check_arguments{.command_line = arguments.command_line};
  CLI::App* check = app.add_subcommand("check", "Find misuse of CUB in your own program");
  add_check_options(*check, check_arguments);

  ProfileArguments profile_arguments;
  CLI::App* profile =
      app.add_subcommand("profile", "Find your program's costly CUB calls, and what is faster");
  add_profile_options(*profile, profile_arguments);

  TuneArguments tune_arguments;
  CLI::App* tune =
      app.add_subcommand("tune", "Find the best CUB policy for this card and this data");
  add_tune_options(*tune, arguments, tune_arguments);

  DiagnoseArguments diagnose_arguments{.command_line = arguments.command_line};
  CLI::App* diagnose = app.add_subcommand("diagnose", "Reproduce common mistakes, and their fixes");
  add_diagnose_options(*diagnose, diagnose_arguments);

  BitsArguments bits_arguments;
  CLI::App* bits = app.add_subcommand("bits", "Advise begin_bit and end_bit for a radix sort");
  add_bits_options(*bits, bits_arguments);

  CompareArguments compare_arguments;
  CLI::App* compare =
      app.add_subcommand("compare", "Find regressions; exit with 1 if there is one");
  add_compare_options(*compare, compare_arguments, arguments, timeout_seconds);

  ReportArguments report_arguments;
  CLI::App* history = app.add_subcommand("history", "Find the commits at which times changed");
  add_history_options(*history, report_arguments);
  CLI::App* report =
      app.add_subcommand("report", "Write HTML, Markdown, CSV, JUnit, SARIF or merged JSON");
  add_report_options(*report, report_arguments);

  CLI::App* completion = app.add_subcommand("completion", "Print shell completion for bash or zsh");
  completion->footer("Example:\n  eval \"$(cubscope completion)\"");
  // Last, or the subcommands would inherit it.
  app.footer(
      "Examples:\n"
      "  cubscope run                          validate and time the quick suite\n"
      "  cubscope run --input keys.npy         the same on your own keys\n"
      "  cubscope compare base.json new.json   find regressions\n"
      "  cubscope profile -- ./app             find which CUB calls cost time\n"
      "  cubscope check -- ./app               find misuse of CUB");

  // What follows -- is the program's, and CLI11 must not interpret it.
  const auto* end = argv + argc;
  if (argc > 1 && takes_program(argv[1])) {
    end = std::find(argv, end, std::string_view("--"));
    check_arguments.program.assign(std::min(end + 1, argv + argc), argv + argc);
    check_arguments.command_line.assign(argv, end + std::min<std::ptrdiff_t>(2, argv + argc - end));
  }
  try {
    app.parse(static_cast<int>(end - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_status::success : exit_status::bad_usage;
  }
  reject_leftovers(app);
  for (const CLI::App* command : app.get_subcommands()) {
    reject_leftovers(*command);
  }
  if (completion->parsed()) {
    terminal::print_verbatim(completion_script(std::filesystem::path(argv[0]).filename(),
                                               flags_by_command(app), Registry::global()));
    return exit_status::success;
  }
  if (bits->parsed()) {
    bits_command(bits_arguments);
    return exit_status::success;
  }
  if (check->parsed()) {
    return check_command(check_arguments);
  }
  if (profile->parsed()) {
    profile_arguments.program = check_arguments.program;
    profile_arguments.command_line = check_arguments.command_line;
    return profile_command(profile_arguments);
  }
  if (tune->parsed()) {
    return tune_command(Registry::global(), arguments, tune_arguments);
  }
  if (diagnose->parsed()) {
    return diagnose_command(diagnose_arguments);
  }
  if (compare->parsed()) {
    compare_arguments.rounds = arguments.rounds.value_or(gate_rounds);
    compare_arguments.keys = arguments.input.path;
    if (const std::string& filter = arguments.request.filter; !filter.empty()) {
      compare_arguments.gate.filter = valid_utf8(filter);
    }
    compare_arguments.run_options = options_to_pass_on(*compare);
    return compare_command(compare_arguments);
  }
  if (history->parsed() || report->parsed()) {
    (history->parsed() ? history_command : report_command)(report_arguments);
    return exit_status::success;
  }
  if (list->parsed()) {
    list_command(Registry::global(), as_json);
    return exit_status::success;
  }
  if (run->parsed()) {
    arguments.options.timeout = Seconds(timeout_seconds);
    return run_command(Registry::global(), arguments);
  }
  terminal::print_error("{}", app.help());
  return exit_status::bad_usage;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  terminal::survive_failed_writes();
  // Where it is ignored, no child's exit status can be had.
  std::signal(SIGCHLD, SIG_DFL);
  try {
    const int status = parse_and_run(argc, argv);
    if (terminal::output_was_lost()) {
      throw UsageError("cannot write the standard output; any files are written");
    }
    return status;
  } catch (const std::exception& error) {
    terminal::print_error("cubscope: {}\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? exit_status::bad_usage
                                                              : exit_status::failure;
  }
}

}  // namespace cubscope
