#include "reports/model/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/usage_error.hpp"
#include "reports/model/merge_checks.hpp"
#include "reports/model/setup.hpp"

// Pools rounds, shards and repeats into one run, where their times belong together.

namespace cubscope {
namespace {

void add_clocks(std::optional<Clocks>& pooled, const std::optional<Clocks>& more) {
  if (!pooled || !more) {
    pooled = pooled ? pooled : more;
    return;
  }
  pooled->sm_mhz_min = std::min(pooled->sm_mhz_min, more->sm_mhz_min);
  pooled->sm_mhz_max = std::max(pooled->sm_mhz_max, more->sm_mhz_max);
  for (const std::string& cause : more->throttled_by) {
    if (std::ranges::count(pooled->throttled_by, cause) == 0) {
      pooled->throttled_by.push_back(cause);
    }
  }
}

void add_measurement(Measurement& pooled, Measurement more) {
  const auto added = static_cast<double>(more.rounds.size());
  pooled.cpu_time += (more.cpu_time - pooled.cpu_time) * added /
                     (static_cast<double>(pooled.rounds.size()) + added);
  pooled.iterations += more.iterations;
  pooled.temporary_bytes = std::max(pooled.temporary_bytes, more.temporary_bytes);
  pooled.device_allocations = std::max(pooled.device_allocations, more.device_allocations);
  if (more.stopped_by != "precision") {
    pooled.stopped_by = more.stopped_by;
  }
  if (pooled.sums && more.sums) {
    pooled.sums->repeat &= more.sums->repeat && more.sums->checksum == pooled.sums->checksum;
  }
  if (!pooled.kernels) {
    pooled.kernels = std::move(more.kernels);
    pooled.kernel_time = more.kernel_time;
  }
  add_clocks(pooled.clocks, more.clocks);
  std::ranges::move(more.rounds, std::back_inserter(pooled.rounds));
  summarise_rounds(pooled);
}

/// Why two parts cannot be one run.
std::optional<std::string> conflict(const Results& first, const Results& second) {
  if (first.has_subjects() && second.has_subjects()) {
    for (const Difference& difference : differences(first.context, second.context)) {
      if (difference.bearing >= Bearing::divides_runs) {
        return difference.describe();
      }
    }
  }
  return std::nullopt;
}

/// A run in the making.
class Merger {
 public:
  explicit Merger(std::string name) : run_{std::move(name)} {}

  [[nodiscard]] bool fits_beside(const Results& part) const {
    return std::ranges::none_of(part.entries,
                                [&](const Entry& entry) { return index_.contains(entry.name); }) &&
           !(run_.results.profile && part.profile) && !conflict(run_.results, part);
  }

  void add(NamedResults part) {
    Results& run = run_.results;
    Results& more = part.results;
    if (const std::optional<std::string> cause = conflict(run, more)) {
      throw UsageError(fmt::format("cannot merge '{}' and '{}': {}", run_.name, part.name, *cause));
    }
    add_context(more);
    for (Entry& entry : more.entries) {
      if (const auto [found, is_new] = index_.emplace(entry.name, run.entries.size()); is_new) {
        run.entries.push_back(std::move(entry));
      } else {
        add_rounds(run.entries[found->second], std::move(entry));
      }
    }
    if (run.check && more.check) {
      add_check(*run.check, run.findings, *more.check, more.findings);
      std::erase_if(more.findings, [](const auto& found) { return found.benchmark.empty(); });
    } else if (more.check) {
      run.check = std::move(more.check);
    }
    add_findings(run.findings, more.findings);
    if (run.profile && more.profile) {
      run.profile->add_rounds(*more.profile);
    } else if (more.profile) {
      run.profile = std::move(more.profile);
    }
    if (more.diagnoses) {
      std::ranges::move(
          *more.diagnoses,
          std::back_inserter(run.diagnoses ? *run.diagnoses : run.diagnoses.emplace()));
    }
    if (more.tunings) {
      std::ranges::move(*more.tunings,
                        std::back_inserter(run.tunings ? *run.tunings : run.tunings.emplace()));
    }
  }

  NamedResults finish() && {
    Context& context = run_.results.context;
    context.complete = complete_;
    // Repeats of one shard are still that shard.
    if (shards_.size() > 1) {
      context.shard.reset();
      std::map<int, int> present;
      for (const auto& [count, index] : shards_) {
        ++present[count];
      }
      for (const auto& [count, found] : present) {
        context.complete = context.complete && found == count;
      }
    }
    if (parts_ > 1) {
      context.rounds.reset();
      run_.name += fmt::format(" and {} more", parts_ - 1);
    }
    return std::move(run_);
  }

 private:
  void add_context(const Results& part) {
    Context& context = run_.results.context;
    const Context& more = part.context;
    if (parts_++ == 0 || (!run_.results.has_subjects() && part.has_subjects())) {
      context = more;
    }
    context.gpu_bandwidth = context.gpu_bandwidth ? context.gpu_bandwidth : more.gpu_bandwidth;
    context.host_bandwidth = context.host_bandwidth ? context.host_bandwidth : more.host_bandwidth;
    complete_ = complete_ && more.complete;
    if (more.shard) {
      shards_.emplace(more.shard->count, more.shard->index);
    }
  }

  NamedResults run_;
  std::map<std::string, std::size_t> index_;
  std::set<std::pair<int, int>> shards_;
  int parts_ = 0;
  bool complete_ = true;
};

}  // namespace

void summarise_rounds(Measurement& measured) {
  const std::vector<double> medians = medians_of(measured.rounds);
  const double time = median(medians);
  const double speed_up = measured.real_time / time;
  measured.real_time = time;
  measured.interval = median_interval(medians);
  measured.items_per_second *= speed_up;
  measured.bytes_per_second *= speed_up;
  if (measured.bandwidth_share) {
    *measured.bandwidth_share *= speed_up;
  }
}

void add_rounds(Entry& pooled, Entry more) {
  if (pooled.fails() || (pooled.known_bug && !more.fails()) || more.status == Status::skipped) {
    return;
  }
  if (pooled.measurement && more.measurement) {
    add_measurement(*pooled.measurement, std::move(*more.measurement));
  } else {
    pooled = std::move(more);
  }
}

void add_findings(std::vector<ReportedFinding>& findings,
                  const std::vector<ReportedFinding>& more) {
  if (more.empty()) {
    return;
  }
  const auto key = [](const ReportedFinding& reported) {
    return std::pair(reported.benchmark, to_string(reported.finding));
  };
  std::set<std::pair<std::string, std::string>> known;
  std::ranges::transform(findings, std::inserter(known, known.end()), key);
  std::ranges::copy_if(more, std::back_inserter(findings), [&](const ReportedFinding& reported) {
    return !known.contains(key(reported));
  });
}

void refuse_repeats(const std::vector<NamedResults>& parts) {
  std::map<std::string, const std::string*> seen;
  for (const auto& [name, results] : parts) {
    std::string times;
    for (const Entry& entry : results.profile ? results.site_entries() : results.entries) {
      times +=
          entry.measurement ? fmt::format("{} {} ", entry.name, entry.measurement->real_time) : "";
    }
    const auto [earlier, is_new] = seen.emplace(results.context.date + times, &name);
    if (!is_new && !times.empty()) {
      throw UsageError(
          fmt::format("cannot merge '{}' and '{}': they are one run", *earlier->second, name));
    }
  }
}

Results merge(std::vector<NamedResults> parts) {
  Merger merger(parts.front().name);
  for (NamedResults& part : parts) {
    merger.add(std::move(part));
  }
  return std::move(merger).finish().results;
}

std::vector<NamedResults> join_shards(std::vector<NamedResults> parts) {
  std::vector<Merger> mergers;
  for (NamedResults& part : parts) {
    const auto found = std::ranges::find_if(
        mergers, [&](const Merger& merger) { return merger.fits_beside(part.results); });
    Merger& merger = found == mergers.end() ? mergers.emplace_back(part.name) : *found;
    merger.add(std::move(part));
  }
  std::vector<NamedResults> runs;
  runs.reserve(mergers.size());
  for (Merger& merger : mergers) {
    runs.push_back(std::move(merger).finish());
  }
  return runs;
}

}  // namespace cubscope
