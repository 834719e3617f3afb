#include "bench/run/checked_trial.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bench/data/allocation_watch.hpp"
#include "bench/run/build_info.hpp"
#include "bench/run/google_benchmark.hpp"
#include "bench/run/nvtx_range.hpp"
#include "bench/timing/sampler.hpp"
#include "validators/contents.hpp"

// The steps of one trial: poison, launch and validate, then time, and validate the last sample too.

namespace cubscope {
namespace {

// Each is the other's complement.
constexpr std::uint8_t first_poison = 0xA5;
constexpr std::uint8_t last_poison = 0x5A;

/// A first launch longer than this is its own warm-up.
constexpr Seconds slow_launch{0.5};

void warm_up(const std::function<Sample(bool)>& take) {
  constexpr int max_launches = 3;
  constexpr Seconds enough{0.02};
  const Stopwatch stopwatch;
  for (int launch = 0; launch < max_launches && stopwatch.elapsed() < enough; ++launch) {
    take(false);
  }
}

}  // namespace

void CheckedTrial::validate_and_time(const Action& launch, const LaunchTraits& traits,
                                     std::source_location site) {
  if (std::exchange(was_measured_, true)) {
    throw std::logic_error("the variant called measure() twice");
  }
  site_ = site;
  const Seconds first_launch = launch_guarded(launch, first_poison);
  validate(launch, first_poison);
  if (verdict_.valid() && !options_.profile) {
    const std::optional<std::uint64_t> first_sums = workspace().checksum_of_sums();
    Measurement measured =
        options_.kernel_source ? trace(launch) : time(launch, traits, first_launch < slow_launch);
    validate(launch, last_poison);
    if (verdict_.valid()) {
      measured.validators = verdict_.validators;
      if (first_sums) {
        measured.sums = {concat(std::hex, *first_sums), sums_repeat(launch, *first_sums)};
      }
      measurement_ = std::move(measured);
    }
  }
}

bool CheckedTrial::sums_repeat(const Action& launch, std::uint64_t first_checksum) {
  // On a GPU the order of additions can depend on timing, so two launches may agree by luck.
  for (int more = gpu_ != nullptr ? 6 : 0; workspace().checksum_of_sums() == first_checksum;
       --more) {
    if (more == 0) {
      return true;
    }
    launch_guarded(launch, first_poison);
  }
  return false;
}

Findings CheckedTrial::findings() const {
  Findings located = verdict_.findings;
  for (Finding& finding : located) {
    finding.api = configuration_.variant->api;
    finding.file = relative_to_sources(site_.file_name());
    finding.line = static_cast<int>(site_.line());
  }
  return located;
}

void CheckedTrial::restore_and_flush() {
  workspace().restore();
  if (gpu_ != nullptr && options_.cache == Cache::cold) {
    gpu_->flush_cache();
  }
}

Seconds CheckedTrial::launch_guarded(const Action& launch, std::uint8_t poison) {
  workspace().poison(poison);
  restore_and_flush();
  const NvtxRange range("launch");
  const Stopwatch stopwatch;
  first_launch_bytes_ =
      watch_allocations(workspace().executor(), workspace().guard_bytes(), launch).bytes;
  if (gpu_ != nullptr) {
    check_launch("launching");
  }
  workspace().finish_launch();
  return stopwatch.elapsed();
}

TimingMode CheckedTrial::gpu_mode(const LaunchTraits& traits) const {
  if (traits.blocks) {
    return TimingMode::blocking;
  }
  // A graph would allocate from a pool of its own, and so not time what the call does.
  const bool allocates = first_launch_bytes_ != 0;
  return options_.launch == LaunchPath::graph && !allocates ? TimingMode::graph : TimingMode::held;
}

Measurement CheckedTrial::time(const Action& launch, const LaunchTraits& traits,
                               bool needs_warm_up) {
  const NvtxRange range("measurement");
  Allocations allocations;
  const Action watched = [&] {
    allocations = watch_allocations(workspace().executor(), 0, launch);
  };
  const auto timer = make_timer(gpu_, options_.cache, gpu_mode(traits), watched);
  const auto baseline_timer =
      traits.baseline ? make_timer(gpu_, options_.cache, gpu_mode(traits), traits.baseline)
                      : nullptr;
  const Action restore = [&] { workspace().restore(); };
  const Action poison_and_restore = [&] {
    workspace().poison(last_poison);
    workspace().restore();
  };
  const auto take = [&](bool is_last) {
    // The baseline goes first, so that the real launch's output is what remains.
    const double baseline = baseline_timer ? baseline_timer->time(restore).microseconds : 0;
    Sample sample = timer->time(is_last ? poison_and_restore : restore);
    sample.microseconds = (sample.microseconds - baseline) / traits.repetitions;
    return sample;
  };
  if (needs_warm_up) {
    warm_up(take);
  }

  const Work work = configuration_.work(&workspace());
  Samples samples;
  const Rates rates = run_in_google_benchmark(configuration_.name, work, [&] {
    samples = collect_samples(take, options_.stopping);
    if (median(samples.times) <= 0) {
      throw std::runtime_error("the launch took no longer than its baseline");
    }
    return median(samples.times);
  });
  const TimingMode mode = traits.baseline ? TimingMode::net : samples.mode;
  return {
      .iterations = samples.times.size(),
      .real_time = rates.microseconds,
      .cpu_time = median(samples.call_times),
      .interval = median_interval(samples.times),
      .items_per_second = rates.items_per_second,
      .bytes_per_second = rates.bytes_per_second,
      // Work on the chip is not bound by memory.
      .bandwidth_ceiling = mode == TimingMode::net
                               ? std::nullopt
                               : std::optional<std::string>(name_of(work.ceiling)),
      .temporary_bytes =
          workspace().scratch_bytes() + std::max(first_launch_bytes_, allocations.bytes),
      .device_allocations = allocations.count,
      .timing_mode = std::string(name_of(mode)),
      .stopped_by = std::string(name_of(samples.stopped_by)),
      .clocks = timer->clocks(),
      .rounds = {{rates.microseconds, samples.times}},
      .is_floor = configuration_.variant->floor ? std::optional(true) : std::nullopt,
  };
}

Measurement CheckedTrial::trace(const Action& launch) {
  const KernelSource& new_kernels = options_.kernel_source;
  // Without this, a CUPTI that sees nothing would look like a call without kernels.
  new_kernels();
  gpu_->flush_cache();
  gpu_->executor().synchronize();
  if (new_kernels().empty()) {
    throw Declined("CUPTI reports no kernels");
  }

  std::vector<Trace> calls;
  const auto take = [&](bool is_last) {
    if (is_last) {
      workspace().poison(last_poison);
    }
    restore_and_flush();
    gpu_->executor().synchronize();
    new_kernels();
    launch();
    check_launch("launching");
    gpu_->executor().synchronize();
    return Sample{busy_microseconds(calls.emplace_back(new_kernels()))};
  };
  const Samples samples = collect_samples(take, options_.stopping);
  return {.kernels = summarise_kernels(calls, gpu_->properties()),
          .kernel_time = median(samples.times)};
}

void CheckedTrial::validate(const Action& launch, std::uint8_t poison) {
  const NvtxRange range("validation");
  workspace().finish_launch();
  verdict_ = {};
  if (workspace().guard_bytes() != 0) {
    Findings overruns = workspace().check_guards();
    append(overruns, check_watched_guards());
    verdict_.add("guards", overruns);
  }
  verdict_.add("inputs-unchanged", workspace().check_inputs());
  const std::size_t before_result = verdict_.findings.size();
  problem_.check(workspace().executor(), verdict_);
  // An unwritten element is wrong under at least one poison, so only a wrong result can have one.
  const bool suspect = verdict_.findings.size() > before_result && !verdict_.valid();
  if (!options_.profile) {
    verdict_.add("written", suspect ? find_unwritten(launch, poison) : Findings{});
  }
}

Findings CheckedTrial::find_unwritten(const Action& launch, std::uint8_t poison) {
  const Executor executor = workspace().executor();
  const std::vector<Array> outputs = workspace().outputs();
  std::vector<GuardedBuffer> copies;
  for (const Array output : outputs) {
    copies.emplace_back(executor, output.name, output.type, output.size, 0);
    executor.copy(copies.back().array().data, output.data, output.bytes());
  }
  const auto other_poison = static_cast<std::uint8_t>(~poison);
  launch_guarded(launch, other_poison);
  Findings findings;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    append(findings,
           check_written(executor, {copies[i].array(), poison}, {outputs[i], other_poison}));
  }
  return findings;
}

}  // namespace cubscope
