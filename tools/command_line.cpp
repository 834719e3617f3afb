#include "tools/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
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
#include "tools/diagnose_command.hpp"
#include "tools/exit_status.hpp"
#include "tools/list_command.hpp"
#include "tools/run_command.hpp"

namespace cubscope {
namespace {

template <class Enum, class Take>
CLI::Option* add_enum(CLI::App& command, const std::string& flag, Take take,
                      const std::string& help) {
  const std::vector<std::string> names(EnumNames<Enum>::values.begin(),
                                       EnumNames<Enum>::values.end());
  const auto assign = [take, flag, names](const std::string& typed) {
    const std::optional<Enum> value = from_name<Enum>(CLI::ignore_case(typed));
    if (!value) {
      throw UsageError(fmt::format("{} has no value '{}'; did you mean '{}'? It takes {}", flag,
                                   typed, nearest(typed, names), fmt::join(names, ", ")));
    }
    take(*value);
  };
  return command.add_option_function<std::string>(flag, assign, help)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

template <class Enum>
void add_choice(CLI::App& command, const std::string& flag, Enum& target, const std::string& help) {
  add_enum<Enum>(
      command, flag, [&target](Enum value) { target = value; }, help)
      ->default_str(std::string(name_of(target)));
}

/// CLI11's own conversion wraps -1 round to a huge unsigned number and reads 010 as octal.
template <class Number>
Number parse_number(const std::string& flag, const std::string& typed, Number min, Number max) {
  Number number{};
  const char* end = typed.data() + typed.size();
  const auto [stop, error] = std::from_chars(typed.data(), end, number);
  if (error != std::errc() || stop != end || !(number >= min && number <= max)) {
    throw UsageError(
        fmt::format("{} takes a number from {} to {}, not '{}'", flag, min, max, typed));
  }
  return number;
}

template <class Number>
void add_number(CLI::App& command, const std::string& flag, Number& target, Number min, Number max,
                const std::string& help) {
  const auto assign = [&target, flag, min, max](const std::string& typed) {
    target = parse_number(flag, typed, min, max);
  };
  command.add_option_function<std::string>(flag, assign, help)
      ->type_name("N")
      ->default_str(fmt::to_string(target));
}

void add_out(CLI::App& command, std::optional<std::string>& out, const std::string& help) {
  command
      .add_option_function<std::string>(
          "--out", [&out](const std::string& path) { out = path; }, help)
      ->type_name("FILE.json");
}

void add_run_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds) {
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
         "Repeat in this many fresh processes; by default 5 for the ci suite, else 1")
      ->type_name("N");
  run.add_option_function<std::string>(
         "--shard",
         [&arguments](const std::string& typed) { arguments.shard = parse_shard(typed); },
         "Run only the I-th of N parts")
      ->type_name("I/N");
  add_number(run, "--device", options.device, 0, 1023, "Which GPU to use");
  run.add_flag("--require-gpu", arguments.require_gpu, "Exit with 3 if there is no usable GPU");
  run.add_flag("--profile", options.profile, "Launch once and validate, for a profiler; no times");
  add_number(run, "--timeout", timeout_seconds, 0.1, 86400.0, "Seconds allowed a configuration");
  run.add_flag_callback(
      "--no-guards", [&options] { options.guard_bytes = 0; },
      "Allocate exact sizes, so that compute-sanitizer sees every overrun");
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
  for (const CLI::App* command : {&app, list, run, check, diagnose}) {
    reject_leftovers(*command);
  }
  if (check->parsed()) {
    return check_command(check_arguments);
  }
  if (diagnose->parsed()) {
    return diagnose_command(diagnose_arguments);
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
