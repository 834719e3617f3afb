#include "bench/run/rounds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bench/run/process.hpp"
#include "core/hash.hpp"
#include "reports/model/merge.hpp"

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

}  // namespace cubscope
