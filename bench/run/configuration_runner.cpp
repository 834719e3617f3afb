#include "bench/run/configuration_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>

#include "bench/run/build_info.hpp"
#include "bench/run/checked_trial.hpp"
#include "bench/run/nvtx_range.hpp"
#include "reports/model/units.hpp"

// Takes one configuration from its objections, through its problem and its trial, to an entry of
// the results.

namespace cubscope {
namespace {

std::string does_not_fit(double needed, std::size_t available, Executor executor) {
  return fmt::format("needs at least {:.0f} bytes ({}), and the {} has {} available", needed,
                     format_bytes(needed), executor.on_device() ? "GPU" : "host",
                     format_bytes(static_cast<double>(available)));
}

Objection find_objection(const Configuration& configuration, Executor executor,
                         std::size_t available) {
  // Inputs and outputs take at least the bytes that must move.
  const double needed = configuration.work().bytes;
  if (needed > static_cast<double>(available)) {
    return does_not_fit(needed, available, executor);
  }
  return configuration.objection();
}

Entry conclude(const Configuration& configuration, const CheckedTrial& trial,
               const std::optional<Bandwidth>& bandwidth) {
  if (!trial.was_measured()) {
    return configuration.entry(Status::crashed, "the variant never called measure()");
  }
  Entry entry = configuration.entry(Status::ok);
  entry.measurement = trial.measurement();
  if (!entry.measurement) {
    return configuration.entry(Status::skipped, validated_only);
  }
  if (Measurement& measured = *entry.measurement; bandwidth && measured.bandwidth_ceiling) {
    const bool reads = measured.bandwidth_ceiling == name_of(Ceiling::read);
    measured.bandwidth_share =
        measured.bytes_per_second / (reads ? bandwidth->read : bandwidth->copy);
  }
  return entry;
}

/// The bug accounts for wrong values only: a stray write beside them still fails.
void blame_known_bug(Outcome& outcome, const KnownBug& bug) {
  if (!std::ranges::all_of(outcome.findings,
                           [](const Finding& finding) { return finding.rule == Rule::value; })) {
    return;
  }
  outcome.entry.known_bug = bug.cause;
  outcome.entry.reason = fmt::format("a known bug of CUB {}: {}", cub_version(), bug.cause);
  for (Finding& finding : outcome.findings) {
    finding.rule = Rule::cub_bug;
    finding.severity = Severity::warning;
    finding.fix = bug.fix;
  }
}

Outcome run_trial(const Configuration& configuration, const RunOptions& options,
                  const std::optional<Bandwidth>& bandwidth, const Gpu* gpu) {
  const Executor executor = executor_of(gpu);
  const std::size_t available = executor.available_bytes();
  if (const Objection objection = find_objection(configuration, executor, available)) {
    return {configuration.entry(Status::skipped, *objection)};
  }

  const NvtxRange range(configuration.name);
  Workspace workspace(executor, options.seed, options.guard_bytes, options.guard_pages);
  std::unique_ptr<Problem> problem;
  std::optional<CheckedTrial> trial;
  Outcome outcome;
  const auto out_of_memory = [&](std::size_t more_bytes) {
    const auto needed = static_cast<double>(workspace.total_bytes() + more_bytes);
    return configuration.entry(Status::skipped,
                               "out of memory: " + does_not_fit(needed, available, executor));
  };
  try {
    {
      const NvtxRange set_up("set-up");
      problem = make_problem(configuration, workspace);
    }
    configuration.variant->run(*problem,
                               trial.emplace(configuration, options, gpu, workspace, *problem));
    outcome.entry = conclude(configuration, *trial, bandwidth);
  } catch (const OutOfMemory& error) {
    outcome.entry = out_of_memory(error.bytes());
  } catch (const Declined& declined) {
    outcome.entry = configuration.entry(Status::skipped, declined.what());
  } catch (const std::bad_alloc&) {
    outcome.entry = configuration.entry(Status::skipped, "out of memory on the host");
  } catch (const std::exception& error) {
    outcome.entry = configuration.entry(Status::crashed, error.what());
  }

  // A wrong result stays wrong, whatever happened while it was being explained.
  outcome.findings = trial ? trial->findings() : Findings{};
  if (const Finding* error = first_error(outcome.findings)) {
    outcome.entry = configuration.entry(
        Status::invalid, fmt::format("[{}] {}", name_of(error->rule), error->message));
    if (configuration.known_bug != nullptr) {
      blame_known_bug(outcome, *configuration.known_bug);
    }
  }
  return outcome;
}

}  // namespace

std::unique_ptr<Problem> make_problem(const Configuration& configuration, Workspace& workspace) {
  workspace.give_keys(configuration.keys.get());
  auto problem = configuration.family->make_problem(configuration.params, workspace);
  if (workspace.has_unused_keys()) {
    throw Declined("has no input that any keys would do for");
  }
  return problem;
}

Outcome run_configuration(const Configuration& configuration, const RunOptions& options,
                          const Context& context, const Gpu* gpu) {
  if (configuration.invalid) {
    return {configuration.entry(Status::skipped, *configuration.invalid)};
  }
  if (configuration.variant->space == Space::host) {
    return run_trial(configuration, options, context.host_bandwidth, nullptr);
  }
  if (gpu != nullptr) {
    return run_trial(configuration, options, context.gpu_bandwidth, gpu);
  }
  if (context.gpu) {
    return {configuration.entry(Status::crashed, "the GPU stopped working earlier in this run")};
  }
  return {configuration.entry(Status::skipped,
                              "no usable GPU: " + context.no_gpu_reason.value_or("none found"))};
}

}  // namespace cubscope
