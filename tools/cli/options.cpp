#include "tools/cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "bench/plan/plan.hpp"
#include "bench/run/rounds.hpp"
#include "core/text.hpp"
#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"
#include "tools/cli/option_kinds.hpp"

// Declares each subcommand's flags.

namespace cubscope {
namespace {

/// `file` is the flag or the positional that names it. Returns the options on how to read it.
std::array<CLI::Option*, 3> add_key_source(CLI::App& command, const std::string& file,
                                           KeySource& source) {
  const auto set_path = [&source, file](const std::string& path) {
    if (path.empty()) {
      throw UsageError(file + " is empty");
    }
    source.path = path;
  };
  command
      .add_option_function<std::string>(file, set_path, "Your own keys: .npy, raw .bin, or text")
      ->type_name("FILE");
  return {add_enum<KeyType>(
              command, "--type", [&source](KeyType type) { source.type = type; },
              "The keys' type; raw binary needs it"),
          add_text(command, "--column", source.column, "Of text: a name, a number from 1, or all")
              ->type_name("NAME"),
          command.add_flag("--raw", source.is_raw, "It is raw binary, whatever its name")};
}

/// What to run, and how to time it.
void add_workload_options(CLI::App& run, RunArguments& arguments) {
  RunOptions& options = arguments.options;
  add_choice(run, "--suite", arguments.request.suite, "Which axis values to run");
  run.add_option("--filter", arguments.request.filter, "Run only names that contain a match")
      ->type_name("REGEX");
  run.add_option("--axis", arguments.request.axes, "Replace an axis's values; may be repeated")
      ->type_name("NAME=V1,V2");
  for (CLI::Option* option : add_key_source(run, "--input", arguments.input)) {
    option->needs("--input");
  }
  add_choice(run, "--cache", options.cache, "Whether L2 is flushed before each launch");
  add_choice(run, "--launch", options.launch, "Time launches as a CUDA graph, or one by one");
  add_number(run, "--seed", options.seed, std::uint64_t{0},
             std::numeric_limits<std::uint64_t>::max(), "Seed of the inputs");
  add_number(run, "--device", options.device, 0, 1023, "Which GPU to use");
}

CLI::Option* add_replay(CLI::App& command, RunArguments& arguments) {
  return add_text(command, "--replay", arguments.replay,
                  "Take the calls that profile --capture kept")
      ->type_name("DIR")
      ->excludes("--input", "--axis", "--suite");
}

/// Those that `compare --exec` takes too.
void add_timing_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds) {
  RunOptions& options = arguments.options;
  add_workload_options(run, arguments);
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
  run.add_flag("--kernels", arguments.kernels,
               "Then list each configuration's kernels, with their times");
  run.add_flag("--require-gpu", arguments.require_gpu, "Exit with 3 if there is no usable GPU");
  add_number(run, "--timeout", timeout_seconds, 0.1, 86400.0, "Seconds allowed a configuration");
  run.add_flag_callback(
      "--no-guards", [&options] { options.guard_bytes = 0; },
      "Allocate exact sizes, so that compute-sanitizer sees every overrun");
}

/// As a share.
double parse_percent(const std::string& flag, std::string typed) {
  typed.resize(typed.size() - (typed.ends_with('%') ? 1 : 0));
  return parse_number(flag, typed, 0.0, 1000.0) / 100;
}

void add_tolerance(CLI::App& command, ToleranceOptions& tolerance) {
  const auto set_threshold = [&tolerance](const std::string& typed) {
    tolerance.threshold = parse_percent("--threshold", typed);
    tolerance.is_users_threshold = true;
  };
  command
      .add_option_function<std::string>("--threshold", set_threshold,
                                        "The least change that counts")
      ->type_name("PERCENT")
      ->default_str(fmt::to_string(100 * tolerance.threshold));
  command
      .add_option_function<std::string>(
          "--floor",
          [&tolerance](const std::string& typed) {
            tolerance.floor = parse_number("--floor", typed, 0.0, 1e9);
          },
          fmt::format("The least microseconds that count; by default {} on a GPU, else 0",
                      tolerance.launch_floor()))
      ->type_name("N");
}

void add_gate_options(CLI::App& compare, CompareArguments& arguments) {
  GateOptions& gate = arguments.gate;
  add_tolerance(compare, gate.tolerance);
  const auto set_allowance = [&gate](const std::string& typed) {
    gate.tolerance.allowance = parse_percent("--allowance", typed);
  };
  compare
      .add_option_function<std::string>("--allowance", set_allowance,
                                        "The spread between processes; by default 6 on a GPU")
      ->type_name("PERCENT");
  const auto accept = [&gate](const std::string& typed) {
    // It would match everything, and is more likely a variable that was not set.
    if (typed.empty()) {
      throw UsageError("--accept is empty");
    }
    gate.accepted.push_back({valid_utf8(typed), "--accept"});
  };
  // One at a time, since CLI11 takes "[a,b]" for a list where it expects several.
  const CLI::Option* first =
      compare
          .add_option_function<std::string>("--accept", accept,
                                            "List these names, but let them pass; may be repeated")
          ->type_name("REGEX...")
          ->trigger_on_parse();
  // More patterns may follow it, once BASE and NEW are given.
  const CLI::Option* more =
      compare.add_option("MORE")->expected(0, -1)->allow_extra_args()->group("");
  compare.callback([&compare, accept, first, more] {
    auto word = more->results().begin();
    const CLI::Option* before = nullptr;
    for (const CLI::Option* option : compare.parse_order()) {
      if (option == more && before != first && before != more) {
        throw UsageError(
            fmt::format("unknown argument '{}'; compare takes BASE and NEW, and then any patterns "
                        "after --accept",
                        *word));
      }
      if (option == more) {
        accept(*word++);
      }
      before = option;
    }
  });
  compare.add_option("--accept-file", arguments.accept_files, "The same, one a line")
      ->type_name("FILE")
      ->allow_extra_args(false);
  compare.add_flag("--allow-removed", gate.allow_removed,
                   "Accept configurations that NEW does not have");
  compare.add_flag_callback(
      "--no-gate", [&gate] { gate.gates = false; },
      "Show any two runs side by side, and exit with 0");
}

constexpr const char* exec_group = "With --exec, for both programs";

}  // namespace

void add_run_options(CLI::App& run, RunArguments& arguments, double& timeout_seconds) {
  RunOptions& options = arguments.options;
  add_timing_options(run, arguments, timeout_seconds);
  run.add_flag("--profile", options.profile, "Launch once and validate, for a profiler; no times")
      ->excludes("--kernels");
  const auto use_guard_pages = [&options](GuardPages::Exact exact) {
    options.guard_pages = exact;
    // Buffers that end on a page start unaligned, which would change the times.
    options.profile = true;
  };
  add_enum<GuardPages::Exact>(run, "--guard-pages", use_guard_pages,
                              "Put this side of each buffer against unmapped memory; no times")
      ->excludes("--kernels");
  run.add_flag("--shrink", arguments.shrink, "Save a smaller input for each variant that is wrong");
  add_replay(run, arguments)->excludes("--shrink");
  add_out(run, arguments.out, "Where to write results; by default a new file under results/");
  run.footer(
      "Examples:\n"
      "  cubscope run --suite full --out h100.json\n"
      "  cubscope run --filter '^sort/cub_radix/' --axis n=2^20,2^24 --axis bits=all,tight\n"
      "  cubscope run --input orders.csv --column price --filter '^sort/'");
}

void add_tune_options(CLI::App& tune, RunArguments& workloads, TuneArguments& arguments) {
  add_workload_options(tune, workloads);
  add_replay(tune, workloads);
  add_text(tune, "--cccl", arguments.cccl, "A prefix or a checkout of CCCL 3.5 or later")
      ->type_name("DIR");
  add_number(tune, "--budget", arguments.budget_seconds, 1.0, 86400.0,
             "Seconds for each configuration");
  tune.add_flag("--exhaustive", arguments.is_exhaustive,
                "Try every policy in turn, as far as the budget allows");
  add_text(tune, "--header", arguments.header, "Write the selectors there")->type_name("FILE");
  add_outs(tune, arguments.outs, "json,html,md,csv,xml");
  tune.footer(
      "Examples:\n"
      "  cubscope tune --cccl cccl --filter '^sort/cub_merge/type:u64' --header tuned.cuh\n"
      "  cubscope tune --cccl cccl --replay calls --out tuning.html");
}

void add_profile_options(CLI::App& profile, ProfileArguments& arguments) {
  add_outs(profile, arguments.outs, "json,html,md,csv,xml");
  add_number(profile, "--rounds", arguments.rounds, 1, max_rounds,
             "Run the program this often, for compare");
  profile.add_flag_callback(
      "--no-advice", [&arguments] { arguments.advises = false; },
      "Only observe: read none of the program's data");
  add_text(profile, "--capture", arguments.capture,
           "Keep the calls' inputs there, for run --replay")
      ->type_name("DIR");
  profile.footer(
      "The program and its arguments follow --. It needs no rebuild; -g gives lines. Examples:\n"
      "  cubscope profile -- ./simulation\n"
      "  cubscope profile --out profile.html -- python train.py");
}

void add_diagnose_options(CLI::App& diagnose, DiagnoseArguments& arguments) {
  diagnose.add_option("NAME", arguments.names,
                      "Entries, or rules whose entries to take; by default all");
  diagnose.add_flag("--list", arguments.list, "Explain the entries, and run none");
  add_out(diagnose, arguments.out, "Where to write the diagnoses");
  diagnose.footer(
      "Examples:\n"
      "  cubscope diagnose --list\n"
      "  cubscope diagnose overlap");
}

void add_compare_options(CLI::App& compare, CompareArguments& arguments,
                         RunArguments& run_arguments, double& timeout_seconds) {
  compare
      .add_option("BASE", arguments.base,
                  "Results, or a folder of shards, repeats or earlier commits")
      ->required();
  compare.add_option("NEW", arguments.latest, "The results to judge")->required();
  add_gate_options(compare, arguments);
  add_outs(compare, arguments.outs, "html,md,csv,xml,json");
  CLI::Option* exec = compare.add_flag("--exec", arguments.exec,
                                       "BASE and NEW are builds of cubscope: run them in turn");
  compare.option_defaults()->group(exec_group);
  add_text(compare, "--keep", arguments.keep, "Save the results there, as base.json and new.json")
      ->type_name("DIR");
  add_timing_options(compare, run_arguments, timeout_seconds);
  compare.get_option("--filter")
      ->group(exec->get_group())
      ->description("Compare only names that contain a match");
  for (CLI::Option* option : compare.get_options()) {
    if (option->get_group() == exec_group) {
      option->needs(exec)->allow_extra_args(false);
    }
  }
  compare.footer(
      "Examples:\n"
      "  cubscope compare base.json new.json --out summary.md\n"
      "  cubscope compare runs-of-main/ new.json --accept-file accepted.txt\n"
      "  cubscope compare --exec old/cubscope new/cubscope --filter '^sort/cub_'");
}

std::vector<std::string> options_to_pass_on(const CLI::App& compare) {
  std::vector<std::string> words;
  for (const CLI::Option* option : compare.get_options()) {
    const std::string name = option->get_name();
    if ((option->get_group() != exec_group && name != "--filter") || name == "--rounds" ||
        name == "--keep") {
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
  history.footer(
      "Example:\n"
      "  cubscope history results/ --out history.html");
}

void add_report_options(CLI::App& report, ReportArguments& arguments) {
  report.add_option("FILE", arguments.inputs, "Results, or folders of them");
  report.add_flag("--reference", arguments.with_references,
                  "Add the H100's and the H200's results that come with cubscope");
  add_tolerance(report, arguments.tolerance);
  add_outs(report, arguments.outs, "html,md,csv,xml,json,sarif")->required();
  report.footer(
      "Shards are joined, and other runs are overlaid. Example:\n"
      "  cubscope report h100.json h200.json --out report.html");
}

void add_bits_options(CLI::App& bits, BitsArguments& arguments) {
  add_key_source(bits, "FILE", arguments.source);
  add_text(bits, "--min", arguments.min, "In place of a file: the least key")->type_name("A");
  add_text(bits, "--max", arguments.max, "The largest key")->type_name("B");
  bits.add_flag("--json", arguments.as_json, "Print JSON");
  bits.footer(
      "Examples:\n"
      "  cubscope bits keys.npy\n"
      "  cubscope bits --min 1 --max 30");
}

}  // namespace cubscope
