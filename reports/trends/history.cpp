#include "reports/trends/history.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <numeric>

#include "reports/setup.hpp"

namespace cubscope {
namespace {

/// Times taken in another way make a series of their own.
std::string machine_of(const Context& context) {
  const bool knows_gpu = context.origin != Origin::google_benchmark;
  return concat(knows_gpu ? gpu_name(context) : name_of(context.origin),
                context.cache == "warm" ? ", warm cache" : "",
                context.launch == "stream" ? ", stream launches" : "",
                context.input ? ", " + *context.input : "");
}

/// From ISO 8601, with or without a zone.
std::optional<std::time_t> seconds_of(std::string date) {
  std::ranges::replace(date, ' ', 'T');
  std::tm parts{};
  const char* rest = strptime(date.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) {
    return std::nullopt;
  }
  strptime(rest + std::strspn(rest, ".0123456789"), "%z", &parts);
  const long zone = parts.tm_gmtoff;
  return timegm(&parts) - zone;
}

}  // namespace

std::string PastRun::label() const {
  const std::string& commit = context.build.commit;
  return commit.empty() || commit == "unknown" ? std::filesystem::path(file).filename().string()
                                               : commit;
}

void HistoryBuilder::add(const NamedResults& run) {
  if (run.results.entries.empty()) {
    return;
  }
  auto& by_name = sightings_[machine_of(run.results.context)];
  for (const Entry& entry : run.results.entries) {
    if (entry.measurement) {
      by_name[entry.name].push_back({runs_.size(), entry.measurement->real_time,
                                     entry.measurement->timing_mode == "blocking"});
    } else if (entry.fails()) {
      by_name[entry.name].push_back({runs_.size()});
    }
  }
  runs_.push_back({run.name, run.results.context});
}

History HistoryBuilder::finish(const Tolerance& tolerance) && {
  std::vector<std::optional<std::time_t>> dates(runs_.size());
  std::ranges::transform(runs_, dates.begin(),
                         [](const PastRun& run) { return seconds_of(run.context.date); });
  History history{tolerance, std::ranges::count(dates, std::optional<std::time_t>()) == 0};
  std::vector<std::size_t> order(runs_.size());
  std::iota(order.begin(), order.end(), 0);
  if (history.by_date) {
    std::ranges::stable_sort(order, {}, [&](std::size_t run) { return dates[run]; });
  }
  std::vector<std::size_t> place(runs_.size());
  for (const std::size_t run : order) {
    place[run] = history.runs.size();
    history.runs.push_back(std::move(runs_[run]));
  }

  for (auto& [machine, by_name] : sightings_) {
    for (auto& [name, sightings] : by_name) {
      std::ranges::sort(sightings, {}, [&](const Sighting& one) { return place[one.run]; });
      Trend& trend = history.trends.emplace_back(Trend{machine, name});
      for (const auto& [run, time, blocks] : sightings) {
        if (time) {
          trend.runs.push_back(place[run]);
          trend.times.push_back(*time);
          trend.blocks = blocks;
          trend.failing_since.reset();
        } else {
          trend.failing_since = trend.failing_since.value_or(place[run]);
        }
      }
    }
  }
  for (Trend& trend : history.trends) {
    trend.changes =
        find_level_changes(trend.times, tolerance.for_call(trend.blocks), history.trends.size());
  }
  return history;
}

}  // namespace cubscope
