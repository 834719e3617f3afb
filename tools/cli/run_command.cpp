#include "tools/cli/run_command.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "bench/plan/plan.hpp"
#include "bench/run/rounds.hpp"
#include "core/hash.hpp"
#include "core/usage_error.hpp"
#include "profiler/advice/captured_call.hpp"
#include "profiler/sites/kernel_source.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/result_file.hpp"
#include "reports/terminal/table.hpp"
#include "reports/trends/scorecard.hpp"
#include "tools/cli/context.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/locations.hpp"
#include "tools/cli/reproduce.hpp"
#include "tools/cli/terminal.hpp"
#include "validators/contents.hpp"

// `cubscope run`: makes the plan, runs its rounds while saving the results, and prints them.

namespace cubscope {
namespace {

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

/// One line on standard error that overwrites itself. It shows only on a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::size_t done, std::size_t total, const std::string& current,
            const std::string& stage = {}) const {
    if (on_terminal_) {
      // A line that wrapped could not be overwritten.
      const std::string line = fmt::format("[{}/{}{}] {}", done + 1, total, stage, current);
      std::fputs((erase_line + line.substr(0, terminal_columns() - 1)).c_str(), stderr);
    }
  }

  void clear() const {
    if (on_terminal_) {
      std::fputs(erase_line, stderr);
    }
  }

 private:
  static constexpr const char* erase_line = "\r\x1b[K";

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

class GpuRequired : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Rounds rounds_of(const RunArguments& arguments) {
  if (const char* number = std::getenv(round_variable)) {
    return {.first =
                static_cast<int>(std::clamp<long>(std::strtol(number, nullptr, 10), 1, max_rounds)),
            .shuffled = true};
  }
  return {.count = arguments.round_count(), .shuffled = arguments.round_count() > 1};
}

Context initial_context(const RunArguments& arguments, const Rounds& rounds) {
  Context context = basic_context(arguments.command_line);
  context.suite = name_of(arguments.request.suite);
  context.seed = arguments.options.seed;
  context.cache = name_of(arguments.options.cache);
  context.launch = name_of(arguments.options.launch);
  context.rounds = rounds.count;
  context.shard = arguments.shard;
  if (const auto& keys = arguments.request.keys) {
    context.input =
        fmt::format("{} (checksum {:016x})", valid_utf8(arguments.input.path.filename()),
                    checksum(Executor::host(), keys->array()));
  }
  if (arguments.replay) {
    context.input = arguments.replayed;
  }
  return context;
}

void check_machine(const Context& context, const RunArguments& arguments) {
  if (context.gpu_count > 0 && arguments.options.device >= context.gpu_count) {
    throw UsageError(fmt::format("--device {} does not exist; the last one here is {}",
                                 arguments.options.device, context.gpu_count - 1));
  }
  if (arguments.require_gpu && context.no_gpu_reason) {
    throw GpuRequired(*context.no_gpu_reason);
  }
}

void print_results(const Results& results, const std::filesystem::path& saved,
                   const RunArguments& arguments) {
  const Request& request = arguments.request;
  // Whoever tries a whole suite did not come for the host's times.
  const bool came_for_gpu = missed_a_gpu(results) && request.filter.empty() && !request.keys;
  const std::string program = escape_shell(arguments.command_line.front());
  const std::filesystem::path file_name = saved.string().starts_with('-') ? "." / saved : saved;
  terminal::print("{}", render_table(results, !came_for_gpu));
  if (came_for_gpu) {
    terminal::print(
        "For an H100's and an H200's results, not measured here: {} report --reference --out "
        "reference.html\n",
        program);
  }
  terminal::print("For charts: {} report {} --out {}\nResults: {}\n", program,
                  escape_shell(file_name.string()),
                  escape_shell(std::filesystem::path(file_name).replace_extension("html").string()),
                  saved.string());
}

int run_and_report(const Plan& plan, const ResultFile& file, const RunArguments& arguments) {
  const KernelSource kernels =
      arguments.kernels ? kernels_from_profiler(locations::profiler()) : nullptr;
  std::filesystem::path saved;
  const Progress progress;
  const Rounds rounds = rounds_of(arguments);
  Position reached{.total = plan.size()};
  const auto in_round = [&] {
    return rounds.count > 1 ? fmt::format(" in round {} of {}", reached.round, rounds.count) : "";
  };
  const auto on_progress = [&](Results so_far, const Position& position) {
    check_machine(so_far.context, arguments);
    add_reproductions(so_far, plan, arguments);
    saved = file.save(so_far);
    reached = position;
    if (!position.next.empty()) {
      progress.show(position.done, position.total, position.next, in_round());
    }
  };
  auto [results, signal] =
      run_rounds(plan, arguments.options, rounds, initial_context(arguments, rounds), on_progress);
  std::optional<std::string> untraced;
  if (kernels && !signal) {
    const KernelPass pass =
        add_kernels(results, plan, arguments.options, kernels, [&](const Position& position) {
          progress.show(position.done, position.total, position.next, " for kernels");
        });
    signal = pass.signal;
    untraced = pass.obstacle;
    add_reproductions(results, plan, arguments);
    saved = file.save(results);
  }
  progress.clear();
  add_reproductions(results, plan, arguments);
  if (arguments.shrink && !signal) {
    signal = add_shrunk_inputs(results, plan, arguments, saved);
    saved = file.save(results);
  }

  if (!saved.empty()) {
    print_results(results, saved, arguments);
  }
  if (signal) {
    terminal::print_error("cubscope: interrupted after {} of {} configurations{}\n", reached.done,
                          reached.total, in_round());
    return exit_status::interrupted_by(*signal);
  }
  const std::optional<std::string> objection = file.objection_to(results);
  if (objection) {
    terminal::print_error("cubscope: {}\n", *objection);
  }
  if (untraced) {
    terminal::print_error("cubscope: the times are saved, but kernels are missing: {}\n",
                          *untraced);
  }
  if (results.has_failure()) {
    return exit_status::failure;
  }
  // A shard may be dealt nothing, and leaves the verdict to the others.
  if (!results.entries.empty() && !results.has_result()) {
    terminal::print_error("cubscope: no verdict: every configuration was skipped. The first: {}\n",
                          results.entries.front().reason);
    return exit_status::no_verdict;
  }
  return objection || untraced ? exit_status::bad_usage : exit_status::success;
}

RunArguments with_keys_read(RunArguments arguments) {
  const KeySource& input = arguments.input;
  if (!input.path.empty()) {
    KeyFile file = read_keys(input);
    terminal::print("{}: {}\n{}", printable(input.path.string()), file.describe(), file.remarks());
    arguments.request.keys = std::make_shared<const KeyList>(std::move(file.keys));
  }
  return arguments;
}

Plan plan_of_replay(const Registry& registry, const std::string& folder, RunArguments& arguments) {
  const std::vector<CapturedCall> calls = load_calls(folder);
  std::uint64_t sum = 0;
  for (const CapturedCall& call : calls) {
    terminal::print("call:{} is {}\n", call.number, printable(call.site));
    sum = mix(sum, checksum(Executor::host(), call.keys->array()));
    for (const std::uint64_t length : call.keys->segment_lengths) {
      sum = mix(sum, length);
    }
  }
  arguments.replayed = fmt::format("captured calls (checksum {:016x})", sum);
  return keep_matching(replay_plan(registry, calls), arguments.request.filter);
}

}  // namespace

int run_command(const Registry& registry, const RunArguments& given) {
  const std::optional<ResultFile> named =
      given.out ? std::optional(ResultFile(
                      *given.out, {given.input.path, given.replay.value_or("") + "/calls.json"},
                      given.options.profile ? Times::none : Times::with_gpu))
                : std::nullopt;
  RunArguments arguments = with_keys_read(given);
  const Plan plan = take_shard(given.replay ? plan_of_replay(registry, *given.replay, arguments)
                                            : make_plan(registry, arguments.request),
                               given.shard.value_or(Shard{}));
  const ResultFile file = named ? *named : ResultFile::dated("results");
  try {
    return run_and_report(plan, file, arguments);
  } catch (const GpuRequired& error) {
    terminal::print_error("cubscope: --require-gpu, but there is no usable GPU: {}\n",
                          error.what());
    return exit_status::no_gpu;
  }
}

}  // namespace cubscope
