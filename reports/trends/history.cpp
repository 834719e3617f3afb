#include "reports/trends/history.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "reports/model/programs.hpp"
#include "reports/model/setup.hpp"
#include "reports/trends/site_totals.hpp"

// Gathers many runs into a series of times for each configuration, and finds what changed, fails or
// is missing in each.

namespace cubscope {
namespace {

/// Times taken in another way make a series of their own.
std::string machine_of(const Context& context) {
  const bool knows_gpu = context.origin != Origin::google_benchmark;
  const std::string build = context.origin == Origin::cubscope ? context.build.build_type : "";
  return concat(knows_gpu ? gpu_name(context) : name_of(context.origin),
                context.cache == "warm" ? ", warm cache" : "",
                context.launch == "stream" ? ", stream launches" : "",
                build.empty() || build == "release" ? "" : concat(", ", build, " build"),
                context.input ? ", " + *context.input : "");
}

/// Finds the run from which on a configuration is absent, though it should be there.
class Absences {
 public:
  explicit Absences(const History& history) : history_(history), trends_of_(history.runs.size()) {
    for (std::size_t trend = 0; trend < history.trends.size(); ++trend) {
      for (const std::size_t run : history.trends[trend].runs) {
        trends_of_[run].push_back(trend);
      }
    }
  }

  std::optional<std::size_t> after(std::size_t last_seen) {
    const auto [found, is_new] = successors_.try_emplace(last_seen);
    for (std::size_t run = last_seen + 1; is_new && !found->second && run < trends_of_.size();
         ++run) {
      found->second = repeats(last_seen, run) ? std::optional(run) : std::nullopt;
    }
    return found->second;
  }

 private:
  /// Another suite, shard or program is not meant to have the same configurations.
  [[nodiscard]] bool repeats(std::size_t earlier, std::size_t later) const {
    const Context& before = history_.runs[earlier].context;
    const Context& after = history_.runs[later].context;
    const auto shares = [&](std::size_t trend) {
      return std::ranges::binary_search(trends_of_[earlier], trend);
    };
    return after.complete && after.suite == before.suite &&
           machine_of(after) == machine_of(before) && program_of(after) == program_of(before) &&
           (after.is_whole() || std::ranges::any_of(trends_of_[later], shares));
  }

  const History& history_;
  std::vector<std::vector<std::size_t>> trends_of_;  ///< For each run, those that it timed.
  std::map<std::size_t, std::optional<std::size_t>> successors_;
};

}  // namespace

std::string PastRun::label() const {
  const std::string& commit = context.build.commit;
  return commit.empty() || commit == "unknown" ? std::filesystem::path(file).filename().string()
                                               : commit;
}

void HistoryBuilder::add(const NamedResults& run) {
  if (!run.results.has_subjects()) {
    return;
  }
  const std::string machine = machine_of(run.results.context);
  const std::string program = program_of(run.results.context);
  for (Entry& entry : subjects_of(run.results)) {
    if (entry.measurement || entry.fails()) {
      Series& series = series_[{machine, entry.name, program}];
      series.family = entry.family;
      Point& point = series.points.emplace_back(Point{runs_.size()});
      if (entry.measurement) {
        point.time = entry.measurement->real_time;
        point.mean = entry.measurement->mean;
        series.latest = std::move(*entry.measurement);
        series.is_reference = series.latest.timing_mode == "host" && run.results.context.gpu &&
                              run.results.context.origin == Origin::cubscope;
      }
    }
  }
  runs_.push_back({run.name, run.results.context});
}

void HistoryBuilder::put_in_order(History& history) {
  std::vector<Context> contexts(runs_.size());
  std::ranges::transform(runs_, contexts.begin(), &PastRun::context);
  const RunOrder order = order_of_runs(contexts);
  history.by_date = order.by_date;
  std::vector<std::size_t> place(runs_.size());
  for (const std::size_t run : order.oldest_first) {
    place[run] = history.runs.size();
    history.runs.push_back(std::move(runs_[run]));
  }
  for (auto& [key, series] : series_) {
    for (Point& point : series.points) {
      point.run = place[point.run];
    }
    std::ranges::sort(series.points, {}, &Point::run);
  }
}

History HistoryBuilder::finish(const ToleranceOptions& tolerance) && {
  History history{tolerance};
  put_in_order(history);
  std::map<std::string, std::set<std::string>> programs_by_family;
  for (const auto& [key, series] : series_) {
    programs_by_family[series.family].insert(std::get<2>(key));
  }
  for (const auto& [key, series] : series_) {
    const auto& [machine, name, program] = key;
    const bool is_shared = programs_by_family[series.family].size() > 1;
    Trend& trend =
        history.trends.emplace_back(Trend{machine, is_shared ? qualified(program, name) : name});
    // An upgrade of NVBench, from means to medians, is no step.
    const bool has_medians = std::ranges::all_of(
        series.points, [](const Point& point) { return point.mean || !point.time; });
    for (const auto& [run, time, mean] : series.points) {
      if (time) {
        trend.runs.push_back(run);
        trend.times.push_back(has_medians ? *time : mean.value_or(*time));
        trend.failing_since.reset();
      } else {
        trend.failing_since = trend.failing_since.value_or(run);
      }
    }
    Tolerance of_series = tolerance.for_time(series.latest);
    if (series.is_reference) {
      // As in `compare`, no size alone makes a change of these.
      of_series.allowance = {HUGE_VAL};
      of_series.is_host_time = true;
    } else if (const double wander = wander_of_allocating(series.latest); wander != 0) {
      of_series.allowance.share += 2 * wander / series.latest.real_time;
      of_series.is_host_time = true;
    }
    trend.changes = find_level_changes(trend.times, of_series, series_.size());
  }
  Absences absences(history);
  for (Trend& trend : history.trends) {
    trend.missing_since = trend.failing_since ? std::nullopt : absences.after(trend.runs.back());
  }
  return history;
}

}  // namespace cubscope
