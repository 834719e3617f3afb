#include "tools/cli/run_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "bench/plan/plan.hpp"
#include "bench/run/rounds.hpp"
#include "profiler/advice/captured_call.hpp"
#include "profiler/sites/kernel_source.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/result_file.hpp"
#include "reports/terminal/table.hpp"
#include "reports/trends/scorecard.hpp"
#include "tools/cli/context.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/locations.hpp"
#include "tools/cli/on_demand.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/reproduce.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/workloads.hpp"

// `cubscope run`: makes the plan, runs its rounds while saving the results, and prints them.

namespace cubscope {
namespace {

std::string line_of(const Position& position, const std::string& stage) {
  return fmt::format("[{}/{}{}] {}", position.done + 1, position.total, stage, position.next);
}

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
  Context context = context_of(arguments);
  context.rounds = rounds.count;
  context.shard = arguments.shard;
  return context;
}

void check_machine(const Context& context, const RunArguments& arguments) {
  check_device(context, arguments.options);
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
      progress.show(line_of(position, in_round()));
    }
  };
  auto [results, signal] =
      run_rounds(plan, arguments.options, rounds, initial_context(arguments, rounds), on_progress);
  std::optional<std::string> untraced;
  if (kernels && !signal) {
    const KernelPass pass = add_kernels(
        results, plan, arguments.options, kernels,
        [&](const Position& position) { progress.show(line_of(position, " for kernels")); });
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

/// A run's results name one CUB, so no other may compile for it.
void use_stand_ins_if_needed(Workloads& workloads, OptionalCompiler& compiler) {
  for (CapturedCall& call : workloads.calls) {
    const Plan own = own_calls(workloads.registry, {call});
    if (!call.variant.empty() && needs_compiling(own.front()) && !compiler.has_builds_cub()) {
      const std::vector<std::string> stand_ins =
          call.use_stand_ins(*own.front().family, *own.front().variant);
      if (!stand_ins.empty()) {
        terminal::print("call:{} runs with {}, since {}\n", call.label(),
                        fmt::join(stand_ins, " and "), compiler.obstacle());
      }
    }
  }
}

/// A suite runs only what is built in, so that it is the same on every machine.
std::optional<int> compile_what_was_asked(Plan& plan, const RunArguments& arguments,
                                          OptionalCompiler& compiler) {
  std::vector<Configuration*> unbuilt;
  for (Configuration& one : plan) {
    if ((arguments.replay || !arguments.request.axes.empty()) && needs_compiling(one)) {
      unbuilt.push_back(&one);
    }
  }
  const std::optional<int> signal = !unbuilt.empty() && compiler.has_builds_cub()
                                        ? compiler.compile(unbuilt, std::chrono::hours(1))
                                        : std::nullopt;
  if (!compiler.obstacle().empty() && compiler.context().gpu && !unbuilt.empty() && !signal) {
    terminal::print_error("cubscope: what is not built in is skipped: {}\n", compiler.obstacle());
  }
  return signal;
}

}  // namespace

int run_command(const Registry& registry, const RunArguments& given) {
  const std::optional<ResultFile> named =
      given.out ? std::optional(ResultFile(*given.out, input_files(given),
                                           given.options.profile ? Times::none : Times::with_gpu))
                : std::nullopt;
  Workloads workloads = read_workloads(registry, given);
  const RunArguments& arguments = workloads.arguments;
  OptionalCompiler compiler(basic_context(given.command_line), given.options);
  use_stand_ins_if_needed(workloads, compiler);
  Plan plan = take_shard(workloads.plan(), given.shard.value_or(Shard{}));
  if (const std::optional<int> signal = compile_what_was_asked(plan, arguments, compiler)) {
    return exit_status::interrupted_by(*signal);
  }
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
