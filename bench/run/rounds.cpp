#include "bench/run/rounds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bench/run/interrupts.hpp"
#include "core/hash.hpp"
#include "reports/model/merge.hpp"

// Passes over a plan: the timed rounds, whose entries are pooled, and the one that traces kernels.

namespace cubscope {
namespace {

/// The entries of all rounds so far.
class Pool {
 public:
  Pool(const Plan& plan, const Context& context) : results{context} {
    for (const Configuration& configuration : plan) {
      ranks_.emplace(configuration.name, ranks_.size());
    }
  }

  void add(Entry entry, std::optional<int> order) {
    if (entry.measurement) {
      entry.measurement->rounds.front().order = order;
    }
    if (is_failure(entry.status)) {
      failed.insert(entry.name);
    }
    const auto place =
        std::ranges::lower_bound(results.entries, ranks_.at(entry.name), {},
                                 [&](const Entry& pooled) { return ranks_.at(pooled.name); });
    if (place != results.entries.end() && place->name == entry.name) {
      add_rounds(*place, std::move(entry));
    } else {
      results.entries.insert(place, std::move(entry));
    }
  }

  Results results;
  std::set<std::string> failed;

 private:
  std::map<std::string, std::size_t> ranks_;
};

/// What ran earlier decides where a case's buffers lie, and that can move its time by 2%. So a
/// round has the same order in every run, even after cases are added, and `compare` pairs rounds.
void shuffle(Plan& plan, std::uint64_t seed, int number) {
  const std::uint64_t salt = mix(seed, static_cast<std::uint64_t>(number));
  std::ranges::sort(plan, {}, [&](const Configuration& configuration) {
    return mix(salt, std::hash<std::string>{}(configuration.name));
  });
}

}  // namespace

SupervisedRun run_rounds(const Plan& plan, const RunOptions& options, const Rounds& rounds,
                         const Context& context,
                         const std::function<void(const Results&, const Position&)>& on_progress) {
  // Holds a signal that comes between two rounds for the next one.
  const Interrupts interrupts;
  Pool pool(plan, context);
  // More rounds say more than more samples do, so they share the time of one.
  constexpr int most_shares = 5;
  RunOptions of_round = options;
  of_round.stopping.time_limit /= std::min(rounds.count, most_shares);
  std::optional<int> signal;
  for (int round = 1; !signal && !pool.results.context.complete; ++round) {
    Plan order = plan;
    std::erase_if(order, [&](const Configuration& one) { return pool.failed.contains(one.name); });
    const auto number = rounds.shuffled ? std::optional(rounds.first + round - 1) : std::nullopt;
    if (number) {
      shuffle(order, options.seed, *number);
    }

    std::size_t done = 0;
    const auto absorb = [&](const Results& so_far) {
      for (; done < so_far.entries.size(); ++done) {
        pool.add(so_far.entries[done], number);
      }
      add_findings(pool.results.findings, so_far.findings);
      pool.results.context = so_far.context;
      pool.results.context.complete &= round == rounds.count || pool.failed.size() == plan.size();
      on_progress(pool.results,
                  {round, done, order.size(), done < order.size() ? order[done].name : ""});
    };
    signal = supervise(order, of_round, pool.results.context, absorb).signal;
  }
  return {std::move(pool.results), signal};
}

KernelPass add_kernels(Results& results, Plan plan, RunOptions options, KernelSource source,
                       const std::function<void(const Position&)>& on_progress) {
  std::map<std::string, Entry*> timed;
  for (Entry& entry : results.entries) {
    if (entry.measurement && entry.measurement->timing_mode != name_of(TimingMode::host)) {
      timed[entry.name] = &entry;
    }
  }
  std::erase_if(plan, [&](const Configuration& one) { return !timed.contains(one.name); });
  if (plan.empty()) {
    return {};
  }

  options.kernel_source = std::move(source);
  Context context = results.context;
  context.complete = false;
  auto [traced, signal] = supervise(plan, options, context, [&](const Results& so_far) {
    const std::size_t done = so_far.entries.size();
    on_progress(
        {.done = done, .total = plan.size(), .next = done < plan.size() ? plan[done].name : ""});
  });

  KernelPass pass{signal};
  for (Entry& again : traced.entries) {
    Entry& entry = *timed.at(again.name);
    if (again.measurement && entry.measurement) {
      entry.measurement->kernels = std::move(again.measurement->kernels);
      entry.measurement->kernel_time = again.measurement->kernel_time;
    } else if (is_failure(again.status)) {
      entry = std::move(again);
    } else {
      pass.obstacle = again.reason;
    }
  }
  add_findings(results.findings, traced.findings);
  return pass;
}

}  // namespace cubscope
