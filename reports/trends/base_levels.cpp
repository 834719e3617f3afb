#include "reports/trends/base_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "reports/trends/history.hpp"
#include "reports/trends/site_totals.hpp"

namespace cubscope {
namespace {

using MeasuredRuns = std::vector<std::optional<Measurement>>;

/// Null if no run has a time.
const Measurement* last_measured(const MeasuredRuns& series) {
  const Measurement* last = nullptr;
  for (const std::optional<Measurement>& measured : series) {
    last = measured ? &*measured : last;
  }
  return last;
}

/// Without those that were timed in another way than the last.
RunTimes times_of(const MeasuredRuns& series) {
  const std::string& mode = last_measured(series)->timing_mode;
  RunTimes times;
  for (const std::optional<Measurement>& measured : series) {
    times.push_back(measured && measured->timing_mode == mode ? std::optional(measured->real_time)
                                                              : std::nullopt);
  }
  return times;
}

}  // namespace

BaseLevels::BaseLevels(const RollingBase& base, const ToleranceOptions& options)
    : base_(base), options_(options) {
  std::map<std::string, Measurements> all;
  for (std::size_t run = 0; run < base.runs.size(); ++run) {
    for (Entry& entry : subjects_of(base.runs[run].results)) {
      if (entry.measurement) {
        all.try_emplace(entry.name, base.runs.size()).first->second[run] =
            std::move(entry.measurement);
      }
    }
  }
  // Times of one kind spread alike on one runner.
  std::map<std::string, std::vector<double>> noises;
  for (const Measurements& series : std::views::values(all)) {
    const Measurement& last = *last_measured(series);
    if (const double noise = noise_between_runs(times_of(series), options.for_time(last));
        noise != 0) {
      noises[last.timing_mode].push_back(noise);
    }
  }
  std::map<std::string, double> typical;
  for (const auto& [mode, of_mode] : noises) {
    typical[mode] = of_mode.size() > 2 ? median(of_mode) : 0;
  }

  std::map<std::string, CurrentLevel> current;
  std::map<std::string, std::vector<RunSpread>> known;
  std::size_t risen = 0;
  for (const auto& [name, series] : all) {
    const std::string& mode = last_measured(series)->timing_mode;
    const CurrentLevel& level = current[name] = level_of(series, typical[mode]);
    risen += level.risen ? 1 : 0;
    if (level.spread.freedom > 0) {
      known[mode].push_back(level.spread);
    }
  }
  is_last_run_suspect_ = risen > 2 && 2 * risen > all.size();
  for (auto& [mode, spreads] : known) {
    std::ranges::sort(spreads, {}, &RunSpread::variance);
  }
  for (auto& [name, level] : current) {
    // One that is new to the folder has no spread yet, and takes that of its kind.
    if (const std::vector<RunSpread>& kind = known[last_measured(all[name])->timing_mode];
        level.spread.freedom == 0 && !kind.empty()) {
      const RunSpread& lender = kind[kind.size() / 2];
      level.spread.variance = lender.variance;
      level.spread.freedom = lender.freedom;
      level.spread.noise = lender.noise;
    }
    levels_.emplace(name, pooled(all[name], std::move(level)));
  }
}

const BaseLevel* BaseLevels::find(const std::string& name) const {
  const auto found = levels_.find(name);
  return found == levels_.end() ? nullptr : &found->second;
}

std::optional<BaseLevel> BaseLevels::of_sum(
    const std::function<bool(const std::string&)>& is_left_out) const {
  Measurements series;
  for (const NamedResults& run : base_.runs) {
    series.push_back(
        all_sites(without_sites(run.results.profile.value_or(Profile{}), is_left_out)).measurement);
  }
  return last_measured(series) == nullptr ? std::nullopt
                                          : std::optional(pooled(series, level_of(series, 0)));
}

std::vector<std::string> BaseLevels::notes() const {
  const auto changed = std::ranges::count_if(
      std::views::values(levels_), [](const BaseLevel& level) { return !level.since.empty(); });
  std::vector notes{fmt::format(
      "The base is the current level of {}, up to {}{}.", counted(base_.runs.size(), "run"),
      label_of(base_.runs.size() - 1),
      changed == 0 ? "" : fmt::format("; {} changed along the way", counted(changed, "time")))};
  constexpr std::size_t most_named = 3;
  const std::vector<std::string>& left_out = base_.left_out;
  // The latest matter most.
  for (const std::string& run : std::views::reverse(left_out) | std::views::take(most_named)) {
    notes.push_back(fmt::format("The base leaves out {}.", run));
  }
  if (left_out.size() > most_named) {
    notes.push_back(
        fmt::format("It leaves out {} too.", counted(left_out.size() - most_named, "earlier run")));
  }
  return notes;
}

CurrentLevel BaseLevels::level_of(const Measurements& series, double least_noise) const {
  return current_level(times_of(series), options_.for_time(*last_measured(series)), least_noise);
}

BaseLevel BaseLevels::pooled(const Measurements& series, CurrentLevel level) const {
  const Measurement& last = *last_measured(series);
  const auto measured_in = [&](std::size_t run) { return series[run].value_or(last); };
  // No disturbance makes more calls, and it seldom lasts through several processes.
  if ((last.timing_mode == "observed" &&
       last.iterations > measured_in(level.runs.back()).iterations) ||
      (last.rounds.size() >= enough_rounds && !is_last_run_suspect_)) {
    level.confirm_rise();
  }
  BaseLevel result{measured_in(level.runs.back()), std::move(level.spread),
                   level.since ? label_of(*level.since) : ""};
  Measurement& measured = result.measurement;
  measured.rounds.clear();
  std::vector<double> host_times;
  for (const std::size_t run : level.runs) {
    Measurement one = measured_in(run);
    host_times.push_back(one.cpu_time);
    std::ranges::move(one.rounds, std::back_inserter(measured.rounds));
  }
  measured.cpu_time = median(host_times);
  summarise_rounds(measured);
  result.spread.rounds_a_run =
      static_cast<double>(measured.rounds.size()) / static_cast<double>(level.runs.size());
  return result;
}

std::string BaseLevels::label_of(std::size_t run) const {
  const auto commit_of = [](const NamedResults& one) { return one.results.context.build.commit; };
  PastRun past{base_.runs[run].name, base_.runs[run].results.context};
  // A commit that all have is cubscope's own, and tells no run from another.
  if (std::ranges::count(base_.runs, past.context.build.commit, commit_of) ==
      std::ssize(base_.runs)) {
    past.context.build.commit.clear();
  }
  return past.label();
}

}  // namespace cubscope
