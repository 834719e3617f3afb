#include "tools/cli/compare_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bench/run/process.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/files/foreign.hpp"
#include "reports/files/read.hpp"
#include "reports/files/result_file.hpp"
#include "reports/model/merge.hpp"
#include "reports/model/name_pattern.hpp"
#include "reports/model/programs.hpp"
#include "reports/pages/comparison_exports.hpp"
#include "reports/pages/comparison_page.hpp"
#include "reports/pages/sharing.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/run_command.hpp"
#include "tools/cli/suppression_file.hpp"
#include "tools/cli/temporary_file.hpp"
#include "tools/cli/terminal.hpp"

// `cubscope compare`: reads two runs, or with `--exec` makes them in turn, and gives the verdict.

namespace cubscope {
namespace {

/// A round gave no results, and the command should end with `status`.
struct Abandoned : std::runtime_error {
  Abandoned(const std::string& cause, int exit_status)
      : std::runtime_error(cause), status(exit_status) {}

  int status;
};

Process::Ending wait_for(Process& process, const Interrupts& interrupts) {
  for (;;) {
    const std::optional<Process::Ending> ending = process.wait(Seconds(0.05));
    if (const std::optional<int> signal = interrupts.take()) {
      throw Abandoned("interrupted", exit_status::interrupted_by(*signal));
    }
    if (ending) {
      return *ending;
    }
  }
}

Results run_round(const std::string& program, const std::vector<std::string>& run_options,
                  int round, const Interrupts& interrupts) {
  const TemporaryFile results;
  const TemporaryFile table;
  std::vector<std::string> command{program, "run", "--out", results.path()};
  command.insert(command.end(), run_options.begin(), run_options.end());
  Process process(command, {{round_variable, fmt::to_string(round)}}, table.path());
  const Process::Ending ending = wait_for(process, interrupts);

  const std::string what_happened = fmt::format("'{} run' {}", program, ending.describe());
  const int status = ending.status.value_or(-1);
  if (status == exit_status::bad_usage || status == exit_status::no_gpu) {
    throw Abandoned(what_happened, status);
  }
  if (status != exit_status::success && status != exit_status::failure) {
    throw Abandoned(what_happened, exit_status::failure);
  }
  try {
    return parse_results(results.read(), Detail::samples);
  } catch (const std::runtime_error& error) {
    throw Abandoned(
        fmt::format("{}, but its results cannot be read: {}", what_happened, error.what()),
        exit_status::bad_usage);
  }
}

/// Has two builds of cubscope run a round in turn, each going first every other time, so that what
/// changes in the machine meanwhile falls on both alike.
std::array<NamedResults, 2> alternate(const std::array<std::string, 2>& programs,
                                      const std::vector<std::string>& run_options, int rounds) {
  const Interrupts interrupts;
  std::array<std::vector<NamedResults>, 2> parts;
  for (int round = 1; round <= rounds; ++round) {
    const std::size_t first = round % 2 == 1 ? 0 : 1;
    for (const std::size_t side : {first, 1 - first}) {
      const std::string& program = programs.at(side);
      terminal::print_error("Round {} of {}: {}\n", round, rounds, program);
      parts.at(side).push_back({fmt::format("round {} of {}", round, program),
                                run_round(program, run_options, round, interrupts)});
    }
  }
  return {NamedResults{valid_utf8(programs[0]), merge(std::move(parts[0]))},
          NamedResults{valid_utf8(programs[1]), merge(std::move(parts[1]))}};
}

using Pair = std::array<NamedResults, 2>;

struct Runs {
  Pair sides;
  Folders folders;
};

NamedResults join_side(const std::string& path, std::vector<NamedResults> parts) {
  NamedResults side{valid_utf8(path), merge(std::move(parts))};
  // A folder stands for a whole run.
  if (std::filesystem::is_directory(path)) {
    side.results.context.complete = side.results.context.is_whole();
  }
  return side;
}

void apply_filter(const std::string& filter, std::vector<std::vector<NamedResults>>& sides,
                  std::optional<RollingBase>& rolling) {
  std::vector<Results*> runs;
  for (std::vector<NamedResults>* side :
       {rolling ? &rolling->runs : &sides.front(), &sides.back()}) {
    std::ranges::transform(*side, std::back_inserter(runs),
                           [](NamedResults& run) { return &run.results; });
  }
  keep_matching(runs, filter);
}

Runs read_both(const CompareArguments& arguments, const std::vector<OutputFile>& outs) {
  std::vector<std::vector<NamedResults>> sides;
  for (const std::string& path : {arguments.base, arguments.latest}) {
    for (const NamedResults& part :
         sides.emplace_back(read_results({path}, Detail::least_samples))) {
      refuse_to_overwrite(outs, part.name);
    }
  }
  refuse_to_lose_times(outs, Times::none);
  tell_programs_apart(sides);
  make_nvbench_alike(sides);
  std::optional<RollingBase> rolling = rolling_base_of(sides[0]);
  // An earlier run of a rolling base stays one, though a later failed to replace it.
  for (const std::vector<NamedResults>& side : std::span(sides).subspan(rolling ? 1 : 0)) {
    refuse_repeats(side);
    for (const NamedResults& part : side) {
      if (arguments.gate.gates) {
        refuse_if_outdated(part.name, part.results.context);
      }
    }
  }
  if (arguments.gate.filter) {
    apply_filter(*arguments.gate.filter, sides, rolling);
  }

  Folders folders{latest_run_of(rolling ? rolling->runs : sides[0]), latest_run_of(sides[1])};
  NamedResults latest = join_side(arguments.latest, std::move(sides[1]));
  NamedResults base =
      rolling ? NamedResults{valid_utf8(arguments.base), rolling->as_base_of(latest.results)}
              : join_side(arguments.base, std::move(sides[0]));
  folders.rolling = std::move(rolling);
  return {{std::move(base), std::move(latest)}, std::move(folders)};
}

/// With the patterns of the files.
GateOptions gate_options(const CompareArguments& arguments, const std::vector<OutputFile>& outs) {
  GateOptions gate = arguments.gate;
  for (const std::string& file : arguments.accept_files) {
    refuse_to_overwrite(outs, file);
    std::ranges::move(read_accepted(file), std::back_inserter(gate.accepted));
  }
  // The names are not known yet, and a mistake must not cost the runs.
  if (arguments.exec) {
    for (const auto& [text, source] : gate.accepted) {
      compile_pattern(source, text);
    }
  }
  return gate;
}

/// Made before any work, so that a folder that cannot be written costs no GPU time.
std::vector<ResultFile> files_to_keep(const std::filesystem::path& folder,
                                      const std::vector<std::string>& inputs,
                                      const std::vector<OutputFile>& outs) {
  if (std::error_code error; !create_directories(folder, error) && error) {
    refuse_to_write(folder, error.message());
  }
  std::vector<ResultFile> files;
  for (const char* name : {"base.json", "new.json"}) {
    files.emplace_back(folder / name, inputs, Times::with_gpu);
    for (const OutputFile& out : outs) {
      if (weakly_canonical(absolute(out.path)) == weakly_canonical(absolute(folder / name))) {
        refuse_to_write(out.path, "--keep saves a run there");
      }
    }
  }
  return files;
}

Pair run_both(const CompareArguments& arguments, const std::vector<OutputFile>& outs) {
  const std::vector inputs{arguments.base, arguments.latest, arguments.keys};
  for (const std::string& input : inputs) {
    refuse_to_overwrite(outs, input);
  }
  refuse_to_lose_times(outs, Times::none);
  const std::vector<ResultFile> files =
      arguments.keep ? files_to_keep(*arguments.keep, inputs, outs) : std::vector<ResultFile>{};
  Pair runs =
      alternate({arguments.base, arguments.latest}, arguments.run_options, arguments.rounds);
  for (std::size_t i = 0; i < files.size(); ++i) {
    terminal::print("Results: {}\n", files[i].save(runs.at(i).results).string());
    if (const std::optional<std::string> objection = files[i].objection_to(runs.at(i).results)) {
      terminal::print_error("cubscope: {}\n", *objection);
    }
  }
  return runs;
}

}  // namespace

int compare_command(const CompareArguments& arguments) {
  const std::vector<OutputFile> outs = output_files(arguments.outs, all_formats());
  const GateOptions gate = gate_options(arguments, outs);
  Runs runs;
  try {
    runs = arguments.exec ? Runs{run_both(arguments, outs)} : read_both(arguments, outs);
  } catch (const Abandoned& abandoned) {
    terminal::print_error("cubscope: {}\n", abandoned.what());
    return abandoned.status;
  }
  for (NamedResults& side : runs.sides) {
    side.results = for_sharing(std::move(side.results));
  }
  const Comparison comparison = compare(runs.sides[0], runs.sides[1], gate, runs.folders);
  const std::string written =
      write_files(outs, [&](Format format) { return render_comparison(comparison, format); });
  terminal::print("{}{}", render_text(comparison_document(comparison)), written);
  if (comparison.answer() == GateAnswer::no_verdict) {
    terminal::print_error("cubscope: no verdict. {} --no-gate shows the runs side by side.\n",
                          fmt::join(comparison.obstacles, " "));
    return exit_status::no_verdict;
  }
  return comparison.answer() == GateAnswer::failed ? exit_status::failure : exit_status::success;
}

}  // namespace cubscope
