#include "tuner/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "bench/run/interrupts.hpp"
#include "reports/model/units.hpp"
#include "tuner/confirmation.hpp"
#include "tuner/search.hpp"

// Keeps the processor compiling and the GPU timing at once: what is ready is timed while the rest
// compiles, and the next generation starts before the stragglers of this one are done.

namespace cubscope {
namespace {

using State = Compiler::State;

class Screener {
 public:
  Screener(const Subject& subject, const Policy& cubs, bool is_exhaustive, const Budget& budget,
           Tuning& tuning)
      : subject_(subject),
        compiler_(subject.compiler),
        cubs_(cubs),
        is_exhaustive_(is_exhaustive),
        budget_(budget),
        tuning_(tuning),
        search_(subject.space, subject.shape, cubs),
        cubs_entry_(compiler_.entry_point(subject.code.variant(std::nullopt))),
        pending_{{cubs, cubs_entry_}} {}

  Screening run() && {
    try {
      tuning_.ended_by = search();
    } catch (const Interrupted& interrupted) {
      tuning_.ended_by = SearchEnd::interrupt;
      result_.signal = interrupted.signal;
    }
    compiler_.cancel();
    for (auto& [time, policy] : search_.ranking()) {
      if (policy != cubs_) {
        result_.fastest_first.push_back(std::move(policy));
      }
    }
    return std::move(result_);
  }

 private:
  struct Candidate {
    Policy policy;
    EntryPoint entry;
  };

  [[nodiscard]] Seconds time_left() const {
    // A verdict that is somewhat late is worth more than none.
    constexpr std::size_t few = 12;
    const Seconds reserve =
        tuning_.candidates.size() < few ? Seconds(0) : std::min(reserve_, budget_.limit / 3);
    return budget_.limit - reserve - budget_.since_start.elapsed();
  }

  [[nodiscard]] std::size_t count_pending(State state) const {
    return static_cast<std::size_t>(std::ranges::count(
        pending_, state, [&](const Candidate& one) { return compiler_.state_of(one.entry); }));
  }

  SearchEnd search() {
    while (time_left() > Seconds(0)) {
      if (const std::optional<int> signal = interrupts_.take()) {
        throw Interrupted{*signal};
      }
      keep_up();
      if (compiler_.state_of(cubs_entry_) == State::failed ||
          (result_.cubs && !result_.cubs->measurement)) {
        return SearchEnd::converged;
      }
      if (time_those_ready()) {
        continue;
      }
      if (const std::optional<SearchEnd> end = is_time_for_more() ? go_on() : std::nullopt) {
        return *end;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return SearchEnd::budget;
  }

  /// Starts another generation if it can. If not, the search ends once nothing is pending.
  std::optional<SearchEnd> go_on() {
    // Files with one candidate take more than half as long as any.
    const double least_share = subject_.space.per_file == 1 ? 0.9 : 0.6;
    const bool has_time = time_left() >= least_share * generation_time_;
    if ((has_time && start_generation()) || !pending_.empty()) {
      return std::nullopt;
    }
    if (is_exhaustive_) {
      return search_.has_enumerated() ? std::optional(SearchEnd::whole_space) : std::nullopt;
    }
    return has_time ? SearchEnd::converged : SearchEnd::budget;
  }

  bool is_time_for_more() {
    if (generation_size_ == 0 || is_exhaustive_) {
      return compiler_.idle_cores() != 0 || generation_size_ == 0;
    }
    const bool is_mostly_done = 5 * count_pending(State::compiling) <= generation_size_ &&
                                compiler_.idle_cores() != 0 && result_.cubs;
    if (is_mostly_done && since_generation_) {
      generation_time_ = since_generation_->elapsed();
      since_generation_.reset();
    }
    return is_mostly_done;
  }

  bool start_generation() {
    const std::size_t cores = std::max<std::size_t>(compiler_.idle_cores(), 1);
    const bool is_last = time_left() < generation_time_;
    const std::size_t per_file = is_last ? 1 : subject_.space.per_file * (is_exhaustive_ ? 4 : 1);
    // With few cores, more share a file. With many, more than this would be guesses.
    constexpr std::size_t fewest = 6;
    constexpr std::size_t most = 48;
    std::vector<Source> sources;
    for (Policy& policy : is_exhaustive_
                              ? search_.enumerate(cores * per_file)
                              : search_.propose(std::clamp(cores * per_file, fewest, most))) {
      sources.push_back(subject_.code.variant(policy));
      pending_.push_back({std::move(policy), compiler_.entry_point(sources.back())});
    }
    if (!sources.empty()) {
      compiler_.submit(sources, std::max(per_file, (sources.size() + cores - 1) / cores));
      generation_size_ = sources.size();
      since_generation_.emplace();
    }
    return !sources.empty();
  }

  void keep_up() {
    compiler_.poll();
    const auto ranked = search_.ranking();
    subject_.on_progress(
        fmt::format("{} tried, {} to go{}", tuning_.candidates.size(), pending_.size(),
                    ranked.empty() ? "" : ", the best " + format_time(ranked.front().first)));
  }

  /// False if there was none. Nothing is timed before CUB's own policy, which may show that the
  /// workload cannot be.
  bool time_those_ready() {
    std::vector<Policy> ready;
    Plan plan;
    // A longer wave would leave the processor idle.
    constexpr std::size_t most_at_once = 96;
    std::erase_if(pending_, [&](const Candidate& one) {
      const State state = compiler_.state_of(one.entry);
      if (state == State::failed) {
        search_.record(one.policy, std::nullopt);
        tuning_.candidates.push_back({subject_.space.describe(one.policy),
                                      PolicyStatus::not_compiled, std::nullopt,
                                      compiler_.error_of(one.entry)});
        return true;
      }
      if (state != State::ready || ready.size() == most_at_once ||
          (!result_.cubs && ready.empty() && one.policy != cubs_)) {
        return false;
      }
      ready.push_back(one.policy);
      plan.push_back(subject_.with(one.policy == cubs_ ? std::nullopt : std::optional(one.policy)));
      return true;
    });
    if (!ready.empty()) {
      time_wave(ready, plan);
    }
    return !ready.empty();
  }

  void time_wave(const std::vector<Policy>& policies, const Plan& plan) {
    StoppingRule briefly{
        .relative_half_width = 0.005, .min_samples = 9, .time_limit = Seconds(0.03)};
    if (const auto ranked = search_.ranking(); !ranked.empty()) {
      constexpr double hopeless = 1.2;
      briefly.give_up_above = hopeless * ranked.front().first;
    }
    const Stopwatch stopwatch;
    Seconds to_start{0};
    std::size_t entered = 0;
    subject_.measure(plan, briefly, [&](const Results& so_far) {
      const std::vector<Entry>& entries = so_far.entries;
      to_start = entries.empty() ? stopwatch.elapsed() : to_start;
      for (; entered < entries.size(); ++entered) {
        const TriedPolicy tried =
            tried_policy(subject_.space.describe(policies[entered]), entries[entered]);
        search_.record(policies[entered], tried.time_us);
        if (policies[entered] == cubs_) {
          result_.cubs = entries[entered];
          reserve_ = time_to_confirm(to_start, stopwatch.elapsed() - to_start);
        } else {
          tuning_.candidates.push_back(tried);
        }
      }
      keep_up();
      return time_left() > Seconds(0) && (!result_.cubs || result_.cubs->measurement);
    });
  }

  const Subject& subject_;
  Compiler& compiler_;
  const Policy& cubs_;
  bool is_exhaustive_;
  const Budget& budget_;
  Tuning& tuning_;
  Search search_;
  EntryPoint cubs_entry_;
  std::vector<Candidate> pending_;
  Screening result_;
  Seconds reserve_{0};
  std::size_t generation_size_ = 0;
  std::optional<Stopwatch> since_generation_;
  Seconds generation_time_{0};
  Interrupts interrupts_;
};

}  // namespace

TriedPolicy tried_policy(const std::string& policy, const Entry& entry) {
  if (entry.measurement) {
    return {policy, PolicyStatus::ok, entry.measurement->real_time};
  }
  const PolicyStatus otherwise =
      entry.status == Status::skipped ? PolicyStatus::skipped : PolicyStatus::crashed;
  return {policy, entry.status == Status::invalid ? PolicyStatus::invalid : otherwise, std::nullopt,
          entry.reason};
}

Screening screen(const Subject& subject, const Policy& cubs, bool is_exhaustive,
                 const Budget& budget, Tuning& tuning) {
  return Screener(subject, cubs, is_exhaustive, budget, tuning).run();
}

}  // namespace cubscope
