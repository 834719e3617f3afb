#include "tools/cli/profile_command.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "bench/run/process.hpp"
#include "bench/run/supervisor.hpp"
#include "checker/runtime/settings.hpp"
#include "core/text.hpp"
#include "core/usage_error.hpp"
#include "profiler/advice/advice.hpp"
#include "profiler/advice/python_trial.hpp"
#include "profiler/advice/tuning_hint.hpp"
#include "profiler/sites/observation.hpp"
#include "profiler/sites/site_spec.hpp"
#include "reports/terminal/profile_text.hpp"
#include "tools/cli/context.hpp"
#include "tools/cli/exit_status.hpp"
#include "tools/cli/locations.hpp"
#include "tools/cli/on_demand.hpp"
#include "tools/cli/program_outputs.hpp"
#include "tools/cli/repeated_input.hpp"
#include "tools/cli/temporary_file.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/user_program.hpp"

// `cubscope profile`: runs the program under the profiler, times alternatives to its calls, and
// reports.

namespace cubscope {
namespace {

/// Asks the driver alone: the program may suit a driver or a card that this build does not.
std::optional<std::string> why_there_is_no_gpu() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) {
    return "no NVIDIA driver is installed";
  }
  const auto init = reinterpret_cast<decltype(&cuInit)>(dlsym(driver, "cuInit"));
  const auto explain =
      reinterpret_cast<decltype(&cuGetErrorString)>(dlsym(driver, "cuGetErrorString"));
  if (init == nullptr || explain == nullptr) {
    return "libcuda.so.1 is not NVIDIA's driver";
  }
  const CUresult status = init(0);
  if (status == CUDA_SUCCESS) {
    return std::nullopt;
  }
  const char* cause = nullptr;
  return explain(status, &cause) == CUDA_SUCCESS ? cause
                                                 : concat("cuInit gave ", static_cast<int>(status));
}

/// Throws `UsageError` if a profile is bound to be empty, so that this costs no run of the program.
void require_gpu_and_probe() {
  const std::string probe = locations::profiler();
  // In a child, since CUDA would not survive this process's later forks.
  Process child([&](const Process::Send& send) {
    if (const std::optional<std::string> cause = why_there_is_no_gpu()) {
      send(concat("there is no usable GPU: ", *cause, '\n'));
    } else if (dlopen(probe.c_str(), RTLD_NOW) == nullptr) {
      // The driver would skip it, and say nothing.
      send(concat("the probe did not load: ", dlerror(), '\n'));
    } else {
      send("\n");
    }
  });
  const std::vector<std::string> lines = child.receive(Seconds(120)).lines;
  if (lines.empty() || !lines.front().empty()) {
    throw UsageError(concat("no profile, and the program was not run: ",
                            lines.empty()
                                ? "a trial of the driver and the probe " + child.end().describe()
                                : lines.front()));
  }
}

namespace fs = std::filesystem;

constexpr Seconds time_for_compiling{60};
/// From the program's end, less that. The configuration under way then may still finish.
constexpr Seconds time_for_advice{7};
/// Most of it may go on importing the framework.
constexpr Seconds time_for_python{60};

struct ProgramRuns {
  std::vector<fs::path> folders;
  Process::Ending ending;  ///< Of the last round; one that fails is the last.
  std::optional<int> interrupt;
  bool left_a_process = false;
  std::optional<std::string> obstacle;  ///< Why the later rounds were not run.
};

ProgramRuns run_profiled(const ProfileArguments& arguments, const fs::path& folder,
                         const std::optional<RepeatedInput>& input, const Interrupts& interrupts) {
  ProgramRuns runs;
  for (int round = 1; !runs.interrupt && !runs.obstacle; ++round) {
    create_directory(runs.folders.emplace_back(folder / fmt::to_string(round)));
    std::map<std::string, std::string> settings{{variables::injection, locations::profiler()},
                                                {variables::profile_folder, runs.folders.back()}};
    if (arguments.advises || arguments.capture) {
      settings[variables::profile_surveys] = "1";
      if (round == 1) {
        settings[variables::profile_copies] = "1";
      }
    }
    const ProgramOutcome outcome = run_user_program(arguments.program, settings);
    runs.ending = outcome.ending;
    runs.interrupt = outcome.interrupt ? outcome.interrupt : interrupts.take();
    runs.left_a_process |= outcome.left_a_process;
    if (round == arguments.rounds || runs.ending.status != 0) {
      break;
    }
    runs.obstacle = input ? input->rewind() : std::nullopt;
  }
  return runs;
}

void add_what_was_missed(Observation& observation, const ProgramRuns& runs) {
  if (runs.left_a_process) {
    observation.gaps.emplace_back(gap_of_running_process);
  }
  if (runs.obstacle) {
    observation.obstacle = runs.obstacle;
  } else if (observation.processes == 0) {
    observation.obstacle =
        "no CUB or Thrust was seen, since the probe was loaded into no process: the program made "
        "no CUDA call, or dropped the environment that it was given";
  }
}

bool is_measured_in_python(const ObservedSite& observed) {
  const Language language = spec_of(observed).language;
  return language == Language::torch || language == Language::cupy;
}

std::vector<PythonTrial> prepare_python_trials(Observation& observation) {
  std::vector<PythonTrial> trials;
  for (ObservedSite& observed : observation.sites) {
    if (matters(observed.site, observation.gpu_us) && is_measured_in_python(observed)) {
      if (std::optional<PythonTrial> trial = PythonTrial::of(observed)) {
        trials.push_back(std::move(*trial));
      }
    }
  }
  return trials;
}

std::vector<SiteTrial> prepare_trials(Observation& observation, const ProfileArguments& arguments) {
  std::vector<SiteTrial> trials;
  std::vector<CapturedCall> calls;
  int number = 0;
  for (ObservedSite& observed : observation.sites) {
    ++number;
    const bool is_tried = arguments.advises && matters(observed.site, observation.gpu_us) &&
                          !is_measured_in_python(observed);
    if (!is_tried && (!arguments.capture || observed.copies.empty() ||
                      observed.total.algorithm == Algorithm::top_k)) {
      continue;
    }
    if (is_tried) {
      advise_kept_scratch(observed);
    }
    if (std::optional<SiteWorkload> workload = workload_for(observed, number, Registry::global())) {
      std::ranges::transform(workload->samples, std::back_inserter(calls), &SampleCall::call);
      if (is_tried) {
        trials.emplace_back(observed, std::move(*workload));
      }
    }
  }
  if (arguments.capture) {
    save_calls(*arguments.capture, calls);
  }
  return trials;
}

/// All of a site's benchmarks must have one CUB, to be compared.
std::optional<int> compile_for_real_types(std::vector<SiteTrial>& trials,
                                          OptionalCompiler& compiler) {
  std::vector<Configuration*> chosen;
  bool has_builds_cub = true;
  for (SiteTrial& trial : trials) {
    std::vector<Configuration*> own = trial.configurations();
    const auto is_built = [](const Configuration* one) { return !needs_compiling(*one); };
    if (std::ranges::all_of(own, is_built) || compiler.has_builds_cub()) {
      std::erase_if(own, is_built);
    } else {
      has_builds_cub = false;
    }
    std::ranges::copy(own, std::back_inserter(chosen));
  }
  const std::optional<int> signal = compiler.compile(chosen, time_for_compiling);
  if (signal) {
    trials.clear();
  }
  for (SiteTrial& trial : trials) {
    trial.settle(compiler.obstacle(), has_builds_cub);
  }
  return signal;
}

/// Also finds the GPU and its ceilings, with or without trials.
SupervisedRun measure(const std::vector<SiteTrial>& trials, const Context& context, int device,
                      Seconds limit) {
  const Stopwatch stopwatch;
  Plan plan;
  // Every site's costliest calls come before any other, since the time may run out.
  for (std::size_t sample = 0; sample < StackRecord{}.copies.size(); ++sample) {
    for (const SiteTrial& trial : trials) {
      std::ranges::move(trial.plan(sample), std::back_inserter(plan));
    }
  }
  // As the program's own calls ran.
  const RunOptions options{.device = device,
                           .cache = Cache::warm,
                           .launch = LaunchPath::stream,
                           .timeout = Seconds(2.5),
                           .stopping = {.relative_half_width = 0.005, .time_limit = Seconds(0.04)}};
  return supervise_while(plan, options, context,
                         [&](const Results& /*so_far*/) { return stopwatch.elapsed() <= limit; });
}

Results conclude(Observation& observation, const ProgramRuns& runs, Context context,
                 const ProfileArguments& arguments, const std::vector<SiteTrial>& trials) {
  Results results{std::move(context)};
  results.context.complete = !runs.interrupt && !runs.obstacle && runs.ending.status == 0;
  results.context.rounds = static_cast<int>(runs.folders.size());
  // It would pass for the program's.
  results.context.build.commit = "unknown";
  Profile& profile = results.profile.emplace(Profile{arguments.program.front(), runs.ending.status,
                                                     runs.ending.signal, observation.gpu_us,
                                                     observation.obstacle, observation.gaps});
  profile.other_kernels = observation.other_kernels;
  for (ObservedSite& observed : observation.sites) {
    if (const std::optional<Bandwidth>& ceilings = results.context.gpu_bandwidth) {
      observed.relate_to(*ceilings);
    }
    if (const std::optional<GpuInfo>& gpu = results.context.gpu; gpu && arguments.advises) {
      suggest_tuning(observed, static_cast<int>(profile.sites.size()) + 1,
                     std::ranges::count(trials, &observed, &SiteTrial::observed) != 0,
                     arguments.capture, gpu->architecture());
    }
    for (const Finding& finding : observed.findings()) {
      results.findings.push_back({"", finding, observed.total.aliased.calls});
    }
    profile.sites.push_back(observed.site);
  }
  return results;
}

int report(const Results& results, const Profile& profile, const ProgramRuns& runs) {
  terminal::print_error("{}", render_profile(profile));
  for (const ReportedFinding& reported : results.findings) {
    terminal::print_error("{}\n", to_string(reported.finding));
  }
  if (runs.ending.status != 0) {
    terminal::print_error("cubscope: '{}' {}\n", profile.program, runs.ending.describe());
  }
  if (profile.obstacle) {
    terminal::print_error("cubscope: no profile: {}\n", *profile.obstacle);
  }
  if (runs.interrupt) {
    return exit_status::interrupted_by(*runs.interrupt);
  }
  if (profile.obstacle && (profile.sites.empty() || runs.ending.status == 0)) {
    return exit_status::no_verdict;
  }
  if (runs.ending.status != 0) {
    return runs.ending.status.value_or(exit_status::interrupted_by(runs.ending.signal.value_or(0)));
  }
  return results.findings.empty() ? exit_status::success : exit_status::failure;
}

}  // namespace

int profile_command(const ProfileArguments& arguments) {
  if (arguments.program.empty()) {
    throw UsageError("profile takes a program: cubscope profile -- ./app");
  }
  if (const char* other = std::getenv(variables::injection); other != nullptr && *other != 0) {
    throw UsageError(
        fmt::format("another tool has CUPTI: {} is set to '{}', and the driver takes one",
                    variables::injection, other));
  }
  const ProgramOutputs outputs(output_files(arguments.outs, all_formats()),
                               files_named_by(arguments.program), Times::with_gpu,
                               Content::profile);
  const std::optional<RepeatedInput> input =
      arguments.rounds > 1 ? std::optional(RepeatedInput(arguments.program, "--rounds"))
                           : std::nullopt;
  require_gpu_and_probe();
  if (arguments.capture) {
    prepare_capture_folder(*arguments.capture);
  }
  // No signal ends this process before the profile is printed and saved.
  const Interrupts interrupts;
  const TemporaryFolder folder;
  const Context before = basic_context(arguments.command_line);
  ProgramRuns runs = run_profiled(arguments, folder.path(), input, interrupts);

  const Stopwatch since_end;
  Observation observation = read_observation(runs.folders);
  std::vector<SiteTrial> trials;
  if (!runs.interrupt) {
    trials = prepare_trials(observation, arguments);
  }
  const Seconds time_left = time_for_advice - since_end.elapsed();
  OptionalCompiler compiler(before, {.device = observation.device});
  if (const std::optional<int> interrupt = compile_for_real_types(trials, compiler)) {
    runs.interrupt = interrupt;
  }
  const auto [measured, signal] =
      measure(trials, compiler.context(), observation.device, time_left);
  runs.interrupt = signal ? signal : runs.interrupt;
  for (SiteTrial& trial : trials) {
    trial.conclude(measured.entries, static_cast<int>(runs.folders.size()));
  }
  if (arguments.advises && !runs.interrupt) {
    std::vector<PythonTrial> in_python = prepare_python_trials(observation);
    runs.interrupt =
        run_python_trials(in_python,
                          {locations::python_package(), folder.path(), observation.device,
                           static_cast<int>(runs.folders.size()), time_for_python},
                          interrupts);
  }
  add_what_was_missed(observation, runs);

  const Results results = conclude(observation, runs, measured.context, arguments, trials);
  const int status = report(results, results.profile.value_or(Profile{}), runs);
  terminal::print_error("{}", outputs.write({arguments.program.front(), results}));
  return status;
}

}  // namespace cubscope
