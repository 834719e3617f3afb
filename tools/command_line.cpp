#include "tools/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <exception>
#include <limits>
#include <string>
#include <vector>

#include "bench/plan/nearest.hpp"
#include "bench/plan/shard.hpp"
#include "bench/run/rounds.hpp"
#include "core/usage_error.hpp"
#include "tools/check_command.hpp"
#include "tools/compare_command.hpp"
#include "tools/diagnose_command.hpp"
#include "tools/exit_status.hpp"
#include "tools/list_command.hpp"
#include "tools/option_types.hpp"
#include "tools/report_commands.hpp"
#include "tools/run_command.hpp"

namespace cubscope {
namespace {

void add_out(CLI::App& command, std::optional<std::string>& out, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--out", [&out](const std::string& path) { out = path; }, help)
      ->type_name("FILE.json");
}

/// Those that `compare --exec` takes too.
void add_timing_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds) {
  RunOptions& options = arguments.options;
  add_choice(run, "--suite", arguments.request.suite, "Which axis values to run");
  run.add_option("--filter", arguments.request.filter, "Run only names that contain a match")
      ->type_name("REGEX");
  run.add_option("--axis", arguments.request.axes, "Replace an axis's values; may be repeated")
      ->type_name("NAME=V1,V2");
  add_choice(run, "--cache", options.cache, "Whether L2 is flushed before each launch");
  add_choice(run, "--launch", options.launch, "Time launches as a CUDA graph, or one by one");
  add_number(run, "--seed", options.seed, std::uint64_t{0},
             std::numeric_limits<std::uint64_t>::max(), "Seed of the inputs");
  run.add_option_function<std::string>(
         "--rounds",
         [&arguments](const std::string& typed) {
           arguments.rounds = parse_number("--rounds", typed, 1, max_rounds);
         },
         "Repeat in this many fresh processes; by default 5 for ci or --exec, else 1")
      ->type_name("N");
  run.add_option_function<std::string>(
         "--shard",
         [&arguments](const std::string& typed) { arguments.shard = parse_shard(typed); },
         "Run only the I-th of N parts")
      ->type_name("I/N");
  add_number(run, "--device", options.device, 0, 1023, "Which GPU to use");
  run.add_flag("--require-gpu", arguments.require_gpu, "Exit with 3 if there is no usable GPU");
  add_number(run, "--timeout", timeout_seconds, 0.1, 86400.0, "Seconds allowed a configuration");
  run.add_flag_callback(
      "--no-guards", [&options] { options.guard_bytes = 0; },
      "Allocate exact sizes, so that compute-sanitizer sees every overrun");
}

void add_run_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds) {
  RunOptions& options = arguments.options;
  add_timing_options(run, arguments, timeout_seconds);
  run.add_flag("--profile", options.profile, "Launch once and validate, for a profiler; no times");
  const auto use_guard_pages = [&options](GuardPages::Exact exact) {
    options.guard_pages = exact;
    // Buffers that end on a page start unaligned, which would change the times.
    options.profile = true;
  };
  add_enum<GuardPages::Exact>(run, "--guard-pages", use_guard_pages,
                              "Put this side of each buffer against unmapped memory; no times");
  add_out(run, arguments.out, "Where to write results; by default a new file under results/");
  run.footer(
      "Example:\n"
      "  cubscope run --filter '^sort/cub_radix/' --axis n=2^20,2^24 --axis bits=all,tight");
}

void add_check_options(CLI::App& check, CheckArguments& arguments) {
  check.add_flag("--cflags", arguments.print_flags, "Print the flags to build a program with");
  add_choice(check, "--level", arguments.level, "Check the arguments alone, or the data too");
  add_choice(check, "--fail-on", arguments.fail_on,
             "The least severity that makes the exit status 1");
  check.add_option("--suppress", arguments.suppressions, "Silence a rule; may be repeated")
      ->type_name("RULE[@FILE[:LINE]]")
      ->allow_extra_args(false);
  check.add_flag("--github", arguments.github, "Print annotations for GitHub Actions");
  add_out(check, arguments.out, "Where to write the findings");
  check.footer(
      "The program and its arguments follow --. Example:\n"
      "  nvcc $(cubscope check --cflags) app.cu -o app\n"
      "  cubscope check -- ./app");
}

void add_diagnose_options(CLI::App& diagnose, DiagnoseArguments& arguments) {
  diagnose.add_option("NAME", arguments.names,
                      "Entries, or rules whose entries to take; by default all");
  diagnose.add_flag("--list", arguments.list, "Explain the entries, and run none");
  add_out(diagnose, arguments.out, "Where to write the diagnoses");
}

void add_tolerance(CLI::App& command, Tolerance& tolerance) {
  const auto set_threshold = [&tolerance](std::string typed) {
    typed.resize(typed.size() - (typed.ends_with('%') ? 1 : 0));
    tolerance.threshold = parse_number("--threshold", typed, 0.0, 1000.0) / 100;
  };
  command
      .add_option_function<std::string>("--threshold", set_threshold,
                                        "The least change that counts")
      ->type_name("PERCENT")
      ->default_str(fmt::to_string(100 * tolerance.threshold));
  add_number(command, "--floor", tolerance.floor, 0.0, 1e9, "The least microseconds that count");
}

CLI::Option* add_outs(CLI::App& command, std::vector<std::string>& outs, const char* extensions) {
  return command.add_option("--out", outs, "Write a file in this format; may be repeated")
      ->type_name(fmt::format("FILE.{{{}}}", extensions))
      ->allow_extra_args(false);
}

constexpr const char* exec_group = "With --exec, for both programs";

void add_compare_options(CLI::App& compare, CompareArguments& arguments,
                         RunArguments& run_arguments, double& timeout_seconds) {
  compare.add_option("BASE", arguments.base, "Results, or a folder of shards or repeats")
      ->required();
  compare.add_option("NEW", arguments.latest, "The results to judge")->required();
  add_tolerance(compare, arguments.gate.tolerance);
  compare.add_flag("--allow-removed", arguments.gate.allow_removed,
                   "Accept configurations that NEW does not have");
  add_outs(compare, arguments.outs, "html,md,csv,xml,json");
  CLI::Option* exec = compare.add_flag("--exec", arguments.exec,
                                       "BASE and NEW are builds of cubscope: run them in turn");
  compare.option_defaults()->group(exec_group);
  compare
      .add_option_function<std::string>(
          "--keep", [&arguments](const std::string& folder) { arguments.keep = folder; },
          "Save the results there, as base.json and new.json")
      ->type_name("DIR");
  add_timing_options(compare, run_arguments, timeout_seconds);
  for (CLI::Option* option : compare.get_options()) {
    if (option->get_group() == exec_group) {
      option->needs(exec)->allow_extra_args(false);
    }
  }
  compare.footer(
      "Examples:\n"
      "  cubscope compare base.json new.json --out summary.md\n"
      "  cubscope compare --exec old/cubscope new/cubscope --filter '^sort/cub_'");
}

/// As they were typed, so that each program applies its own defaults.
std::vector<std::string> options_to_pass_on(const CLI::App& compare) {
  std::vector<std::string> words;
  for (const CLI::Option* option : compare.get_options()) {
    const std::string name = option->get_name();
    if (option->get_group() != exec_group || name == "--rounds" || name == "--keep") {
      continue;
    }
    for (const std::string& value : option->results()) {
      words.push_back(name);
      if (option->get_expected_min() > 0) {
        words.push_back(value);
      }
    }
  }
  return words;
}

void add_history_options(CLI::App& history, ReportArguments& arguments) {
  history.add_option("DIR", arguments.inputs, "A folder of results")->required();
  add_tolerance(history, arguments.tolerance);
  add_outs(history, arguments.outs, "html,md,csv,json");
}

void add_report_options(CLI::App& report, ReportArguments& arguments) {
  report.add_option("FILE", arguments.inputs, "Results, or folders of them")->required();
  add_tolerance(report, arguments.tolerance);
  add_outs(report, arguments.outs, "html,md,csv,xml,json")->required();
  report.footer(
      "Shards are joined, and other runs are overlaid. Example:\n"
      "  cubscope report h100.json h200.json --out report.html");
}

/// Says more than CLI11 would about a word that it does not know.
void reject_leftovers(const CLI::App& command) {
  const std::vector<std::string> leftovers = command.remaining();
  if (leftovers.empty()) {
    return;
  }
  if (command.get_name() == "check" && !leftovers.front().starts_with('-')) {
    throw UsageError(
        fmt::format("put -- before the program: cubscope check -- {}", leftovers.front()));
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

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Benchmarks CUB's primitives, and finds out why a call of them is wrong.",
               "cubscope");
  app.allow_extras()->require_subcommand(0, 1);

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

  DiagnoseArguments diagnose_arguments{.command_line = arguments.command_line};
  CLI::App* diagnose = app.add_subcommand("diagnose", "Reproduce common mistakes, and their fixes");
  add_diagnose_options(*diagnose, diagnose_arguments);

  CompareArguments compare_arguments;
  CLI::App* compare =
      app.add_subcommand("compare", "Find regressions; exit with 1 if there is one");
  add_compare_options(*compare, compare_arguments, arguments, timeout_seconds);

  ReportArguments report_arguments;
  CLI::App* history = app.add_subcommand("history", "Find the commits at which times changed");
  add_history_options(*history, report_arguments);
  CLI::App* report =
      app.add_subcommand("report", "Write HTML, Markdown, CSV, JUnit or merged JSON");
  add_report_options(*report, report_arguments);

  // What follows -- is the checked program's, and CLI11 must not interpret it.
  const auto* end = argv + argc;
  if (argc > 1 && argv[1] == check->get_name()) {
    end = std::find(argv, end, std::string_view("--"));
    check_arguments.program.assign(std::min(end + 1, argv + argc), argv + argc);
  }
  try {
    app.parse(static_cast<int>(end - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_status::success : exit_status::bad_usage;
  }
  for (const CLI::App* command : {&app, list, run, check, diagnose, compare, history, report}) {
    reject_leftovers(*command);
  }
  if (check->parsed()) {
    return check_command(check_arguments);
  }
  if (diagnose->parsed()) {
    return diagnose_command(diagnose_arguments);
  }
  if (compare->parsed()) {
    compare_arguments.rounds = arguments.rounds.value_or(gate_rounds);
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
  fmt::print(stderr, "{}", app.help());
  return exit_status::bad_usage;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  try {
    return parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "cubscope: {}\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? exit_status::bad_usage
                                                              : exit_status::failure;
  }
}

}  // namespace cubscope
