#include "reports/trends/folders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"
#include "reports/model/setup.hpp"
#include "reports/trends/ratio.hpp"
#include "reports/trends/site_totals.hpp"

// Puts a folder's files in order, and chooses the runs of a rolling base.

namespace cubscope {
namespace {

std::vector<std::size_t> oldest_first(const std::vector<NamedResults>& parts) {
  std::vector<Context> contexts(parts.size());
  std::ranges::transform(parts, contexts.begin(),
                         [](const NamedResults& part) { return part.results.context; });
  return order_of_runs(contexts).oldest_first;
}

/// A profile's commit is cubscope's own unless CUBSCOPE_COMMIT was set, and does not say which.
bool names_its_code(const Results& run) {
  const std::string& commit = run.context.build.commit;
  return !run.profile && !commit.empty() && commit != "unknown";
}

/// Short totals would look like a gain.
bool is_whole_run(const NamedResults& run) {
  const std::optional<Profile>& profile = run.results.profile;
  return run.results.context.is_whole() &&
         !(profile && (profile->obstacle || calls_left_out(*profile)));
}

bool share_a_name(const Results& one, const Results& other) {
  return std::ranges::find_first_of(one.entries, other.entries, {}, &Entry::name, &Entry::name) !=
         one.entries.end();
}

std::optional<std::string> why_left_out(const NamedResults& run, const NamedResults& last) {
  if (!is_whole_run(run)) {
    return "it is incomplete";
  }
  for (const Difference& difference : differences(run.results.context, last.results.context)) {
    if (difference.bearing != Bearing::bars_gate) {
      continue;
    }
    // This is another program rather than an earlier run, and its loss must not go unseen.
    if (run.results.context.origin != Origin::cubscope &&
        !share_a_name(run.results, last.results)) {
      throw UsageError(fmt::format("cannot merge '{}' and '{}': {}", run.name, last.name,
                                   difference.describe()));
    }
    return difference.describe();
  }
  return std::nullopt;
}

}  // namespace

const Measurement* LatestRun::time_of(const std::string& name) const {
  const auto found = times.find(name);
  return found != times.end() && found->second ? &*found->second : nullptr;
}

LatestRun latest_run_of(const std::vector<NamedResults>& parts) {
  LatestRun latest;
  for (const std::size_t part : oldest_first(parts)) {
    const Results& results = parts[part].results;
    for (const Entry& entry : subjects_of(results)) {
      if (latest.runs.contains(entry.name)) {
        latest.times[entry.name] = entry.measurement;
      }
      if (entry.measurement) {
        ++latest.runs[entry.name];
      }
    }
    latest.profile = results.profile ? results.profile : latest.profile;
  }
  return latest;
}

Results RollingBase::as_base_of(const Results& latest) const {
  Results base = runs.back().results;
  std::set<std::string> wanted;
  for (const Entry& entry : latest.entries) {
    if (entry.measurement) {
      wanted.insert(entry.name);
    }
  }
  std::map<std::string, const Entry*> timed;
  for (const NamedResults& run : runs) {
    for (const Entry& entry : run.results.entries) {
      if (entry.measurement && wanted.contains(entry.name)) {
        timed[entry.name] = &entry;
      }
    }
  }
  std::erase_if(base.entries, [&](const Entry& entry) { return timed.contains(entry.name); });
  for (const auto& [name, entry] : timed) {
    base.entries.push_back(*entry);
  }
  return base;
}

std::optional<RollingBase> rolling_base_of(const std::vector<NamedResults>& parts) {
  // The newest first, so that a program that was added joins the runs that had it.
  std::vector<NamedResults> newest_first;
  std::map<std::string, std::vector<NamedResults>> by_commit;
  bool is_named = true;
  for (const std::size_t part : std::views::reverse(oldest_first(parts))) {
    if (const Results& results = parts[part].results; results.has_subjects()) {
      newest_first.push_back(parts[part]);
      by_commit[results.context.build.commit].push_back(parts[part]);
      is_named = is_named && names_its_code(results);
    }
  }
  std::vector<NamedResults> runs = join_shards(std::move(newest_first));
  // A few files that do not name their code may be repeats, whose noise would be cut into steps.
  if (runs.size() < 2 ||
      (by_commit.size() == 1 && (is_named || runs.size() < min_runs_for_spread))) {
    return std::nullopt;
  }
  std::ranges::for_each(std::views::values(by_commit), refuse_repeats);

  // A runner that lost its GPU does not become the standard.
  const NamedResults last = *std::ranges::max_element(runs, {}, [](const NamedResults& run) {
    return std::pair(is_whole_run(run), run.results.context.gpu.has_value());
  });
  RollingBase rolling;
  for (NamedResults& run : std::views::reverse(runs)) {
    const std::optional<std::string> cause = why_left_out(run, last);
    if (cause && run.name != last.name) {
      rolling.left_out.push_back(concat(without_absolute_paths(run.name), ": ", *cause));
    } else {
      run.results.context.complete = run.results.context.is_whole();
      rolling.runs.push_back(std::move(run));
    }
  }
  return rolling;
}

}  // namespace cubscope
