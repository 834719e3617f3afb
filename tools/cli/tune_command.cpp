#include "tools/cli/tune_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/compile/compiled_variant.hpp"
#include "bench/run/interrupts.hpp"
#include "core/cub_tunings.hpp"
#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/model/checks.hpp"
#include "reports/terminal/tuning_text.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/locations.hpp"
#include "tools/cli/program_outputs.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/workloads.hpp"
#include "tuner/selector.hpp"
#include "tuner/tuner.hpp"

// `cubscope tune`: finds the toolchain, tunes each configuration, and writes the header.

namespace cubscope {
namespace {

constexpr const char* how_to_get_tools = R"(
Tuning compiles policies with nvcc, and with CCCL 3.5 or later.
  nvcc comes with the CUDA toolkit; put it on PATH, or name it in CUDACXX.
  For CCCL: pip install --no-deps --target cccl nvidia-cuda-cccl==13.3.5.0.6
  and then add --cccl cccl)";

Toolchain tuning_toolchain(const TuneArguments& arguments) {
  try {
    Toolchain toolchain = find_toolchain(arguments.cccl, locations::headers());
    if (toolchain.cub_version < first_tunable_cub) {
      throw UsageError(fmt::format("CUB {} takes no policy in a call", toolchain.cub()));
    }
    return toolchain;
  } catch (const UsageError& error) {
    throw UsageError(concat(error.what(), how_to_get_tools));
  }
}

Plan keep_tunable(Plan plan) {
  std::erase_if(plan, std::not_fn(can_be_tuned));
  if (plan.empty()) {
    std::vector<std::string> variants;
    for (const PolicySpace& space : policy_spaces()) {
      std::ranges::copy(space.variants, std::back_inserter(variants));
    }
    throw UsageError(
        fmt::format("none of these can be tuned; tune takes {}", fmt::join(variants, ", ")));
  }
  const Configuration first = plan.front();
  std::erase_if(plan,
                [](const Configuration& one) { return objection_once_compiled(one).has_value(); });
  if (plan.empty()) {
    throw UsageError(fmt::format("nothing is left to tune: {} ({})",
                                 objection_once_compiled(first).value_or(""), first.name));
  }
  return plan;
}

/// Only a header of ours gives way.
void check_header(const std::string& path, const std::vector<std::string>& other_files) {
  writable_path(path);
  refuse_to_replace_inputs(path, other_files);
  const auto is_same = [&](const std::string& other) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(other)) ==
           std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (std::ranges::any_of(other_files, is_same)) {
    refuse_to_write(path, "--out names it too");
  }
  if (const std::string text = read_whole_file(path);
      !text.empty() && !text.starts_with(header_opening)) {
    refuse_to_write(path, "it holds something other than a header of cubscope's");
  }
}

/// Code may name an earlier header's selectors, so only a whole run replaces it.
void write_header(std::filesystem::path path, const Results& results,
                  const std::vector<Tuning>& tunings, bool is_whole) {
  if (!results.has_result()) {
    return terminal::print_error("cubscope: nothing was tuned, so no header is written\n");
  }
  if (!is_whole && !read_whole_file(path).empty()) {
    terminal::print_error("cubscope: '{}' is left as it was: not all was tuned\n", path.string());
    path.replace_extension(".partial" + path.extension().string());
  }
  check_header(path, {});
  const std::string text =
      tuned_header(tunings, results.context.gpu ? results.context.gpu->name : "unknown card");
  // It may have been edited, or hold the selectors of other calls.
  if (const std::string earlier = read_whole_file(path); !earlier.empty() && earlier != text) {
    std::string backup;
    for (int number = 1; backup.empty() || exists(std::filesystem::symlink_status(backup));
         ++number) {
      backup = concat(path.string(), ".~", number, '~');
    }
    replace_file(backup, earlier);
    terminal::print("The earlier header is kept as {}\n", backup);
  }
  replace_file(writable_path(path), text);
  terminal::print("Header: {}\n", path.string());
}

int status_of(const std::vector<Tuning>& tunings, std::optional<int> signal) {
  if (signal) {
    return exit_status::interrupted_by(*signal);
  }
  if (std::ranges::any_of(tunings, &Tuning::fails)) {
    return exit_status::failure;
  }
  return std::ranges::all_of(tunings, &Tuning::has_verdict) ? exit_status::success
                                                            : exit_status::no_verdict;
}

}  // namespace

int tune_command(const Registry& registry, const RunArguments& given,
                 const TuneArguments& arguments) {
  std::vector<std::string> files = input_files(given);
  const ProgramOutputs outputs(output_files(arguments.outs, all_formats()), files, Times::with_gpu,
                               Content::tunings);
  if (arguments.header) {
    std::ranges::copy(arguments.outs, std::back_inserter(files));
    std::erase(files, "");
    check_header(*arguments.header, files);
  }
  const Workloads workloads = read_workloads(registry, given);
  const Plan plan = keep_tunable(workloads.as_called());
  Toolchain toolchain = tuning_toolchain(arguments);
  Results results{look_at_machine(context_of(workloads.arguments), given.options)};
  const std::optional<GpuInfo>& gpu = results.context.gpu;
  if (!gpu && std::ranges::any_of(plan, [](const Configuration& one) {
        return one.variant->space == Space::device;
      })) {
    throw UsageError("nothing is tuned: there is no usable GPU: " +
                     results.context.no_gpu_reason.value_or("none found"));
  }
  constexpr int oldest_architecture = 75;
  Compiler compiler(std::move(toolchain), gpu ? gpu->architecture() : oldest_architecture);
  terminal::print("Tuning {}, in about {:g} s{}, on {}.\n", counted(plan.size(), "configuration"),
                  arguments.budget_seconds, plan.size() == 1 ? "" : " each",
                  counted(compiler.cores(), "core"));

  // No signal ends this process before what was found is printed and saved.
  const Interrupts interrupts;
  const TuneOptions options{Seconds(arguments.budget_seconds), arguments.is_exhaustive,
                            given.options};
  std::vector<Tuning> tunings;
  std::map<std::string, int> selectors;
  std::optional<int> signal;
  for (auto one = plan.begin(); one != plan.end() && !signal; ++one) {
    const std::string& name = space_of(one->family->name, one->variant->name)->name;
    const int number = ++selectors[name];
    const Progress progress;
    const Tuned tuned =
        tune(*one, number == 1 ? name : concat(name, number), compiler, results.context, options,
             [&](double share, const std::string& step) { progress.show_bar(share, step); });
    progress.clear();
    signal = tuned.signal ? tuned.signal : interrupts.take();
    const Tuning& tuning = tunings.emplace_back(tuned.tuning);
    terminal::print("\n{}", render_tuning(tuning));
    if (tuning.has_gain() && !arguments.header) {
      terminal::print("\n{}\n", tuning.code);
    }
    std::fflush(stdout);
  }
  results.context.complete = !signal;
  results.tunings = tunings;
  terminal::print("{}", outputs.write({"tune", results}));
  const int status = status_of(tunings, signal);
  if (arguments.header) {
    write_header(*arguments.header, results, tunings, status == exit_status::success);
  }
  return status;
}

}  // namespace cubscope
