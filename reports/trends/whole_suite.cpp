#include "reports/trends/whole_suite.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "reports/trends/current_level.hpp"

// Combines all the configurations of a comparison into one time a round.

namespace cubscope {
namespace {

double base_time_of(const Contest& contest) { return median(medians_of(contest.base)); }

/// Averages over the contests. The weights come from the base alone.
class Weights {
 public:
  explicit Weights(const std::vector<Contest>& contests) : contests_(contests) {
    for (const Contest& one : contests) {
      weights_.push_back(std::pow(one.tolerance.measured.share_of(base_time_of(one)), -2));
    }
    total_ = std::reduce(weights_.begin(), weights_.end());
  }

  [[nodiscard]] double mean(const std::function<double(const Contest&)>& value_of) const {
    double sum = 0;
    for (std::size_t i = 0; i < contests_.size(); ++i) {
      sum += weights_[i] * value_of(contests_[i]);
    }
    return sum / total_;
  }

  [[nodiscard]] const std::vector<double>& values() const { return weights_; }

  /// As many as the contest with the fewest has. The others' further rounds are dealt out to them.
  [[nodiscard]] std::vector<Round> rounds(const std::vector<Round> Contest::* side) const {
    const auto size_of = [&](const Contest& one) { return (one.*side).size(); };
    std::vector<Round> rounds(size_of(*std::ranges::min_element(contests_, {}, size_of)));
    for (std::size_t round = 0; round < rounds.size(); ++round) {
      rounds[round].median = std::exp(mean([&](const Contest& one) {
        std::vector<double> times;
        for (std::size_t i = round; i < size_of(one); i += rounds.size()) {
          times.push_back((one.*side)[i].median);
        }
        return std::log(median(times));
      }));
    }
    const double fastest =
        mean([&](const Contest& one) { return std::log(fastest_sample(one.*side).value_or(NAN)); });
    for (Round& round : rounds) {
      round.samples.assign(std::isnan(fastest) ? 0 : 1, std::exp(fastest));
    }
    return rounds;
  }

  /// A contest that has none counts by its median.
  [[nodiscard]] std::optional<double> latest_run(const std::optional<double> Contest::* run,
                                                 const std::vector<Round> Contest::* side) const {
    if (std::ranges::none_of(contests_,
                             [&](const Contest& one) { return (one.*run).has_value(); })) {
      return std::nullopt;
    }
    return std::exp(mean([&](const Contest& one) {
      return std::log((one.*run).value_or(median(medians_of(one.*side))));
    }));
  }

 private:
  const std::vector<Contest>& contests_;
  std::vector<double> weights_;
  double total_ = 0;
};

/// The runs of a rolling base lie off their levels together, and a step that is too small to find
/// in any one time shows in all. So the whole's rounds are its runs, at a level of its own.
void follow_runs(Contest& whole, const Weights& weights, const RunSpread& of_one) {
  const auto mean = [&](const auto& value_of) {
    return weights.mean([&](const Contest& one) { return one.runs ? value_of(*one.runs) : 0; });
  };
  const double level =
      std::exp(weights.mean([](const Contest& one) { return std::log(base_time_of(one)); }));
  RunTimes times(of_one.offsets.size());
  for (std::size_t run = 0; run < times.size(); ++run) {
    const double share = mean([&](const RunSpread& one) { return one.offsets[run] ? 1.0 : 0.0; });
    // The few that a run has in common with the others do not stand for all.
    if (share >= 0.5) {
      const double offset =
          mean([&](const RunSpread& one) { return one.offsets[run].value_or(0); });
      times[run] = level * std::exp(offset / share);
    }
  }
  RunSpread spread;
  if (std::ranges::count(times, std::optional<double>()) < std::ssize(times)) {
    const CurrentLevel current = current_level(times, whole.tolerance, 0);
    spread = current.spread;
    whole.base.assign(current.runs.size(), whole.base.front());
    for (std::size_t i = 0; i < current.runs.size(); ++i) {
      whole.base[i].median = times[current.runs[i]].value_or(level);
    }
  }
  spread.runs_at_level = std::min(
      spread.runs_at_level, 1 / mean([](const RunSpread& one) { return 1 / one.runs_at_level; }));
  spread.new_runs = of_one.new_runs;
  spread.rise *= std::exp(mean([](const RunSpread& one) { return std::log(one.rise); }));
  whole.runs = spread;
}

}  // namespace

Contest whole_suite(const std::vector<Contest>& contests) {
  const Weights weights(contests);
  Contest whole{weights.rounds(&Contest::base), weights.rounds(&Contest::latest),
                contests.front().tolerance};
  whole.latest_run = weights.latest_run(&Contest::latest_run, &Contest::latest);
  whole.latest_run_of_base = weights.latest_run(&Contest::latest_run_of_base, &Contest::base);

  const auto mean_share = [&](const Spread Tolerance::* spread) {
    return weights.mean(
        [&](const Contest& one) { return (one.tolerance.*spread).share_of(base_time_of(one)); });
  };
  Tolerance& tolerance = whole.tolerance;
  tolerance.floor = base_time_of(whole) * weights.mean([](const Contest& one) {
    return one.tolerance.floor / base_time_of(one);
  });
  tolerance.is_host_time =
      std::ranges::all_of(contests, [](const Contest& one) { return one.tolerance.is_host_time; });
  tolerance.measured = {mean_share(&Tolerance::measured)};
  tolerance.allowance = {mean_share(&Tolerance::allowance)};
  narrow_allowance(whole, weights.values());
  if (const std::optional<RunSpread>& runs = contests.front().runs) {
    follow_runs(whole, weights, *runs);
  }
  return whole;
}

void narrow_allowance(Contest& whole, const std::vector<double>& weights) {
  // All may have moved together by what each was seen to. Only the margin above that averages out.
  constexpr double least_margin = 1.5;
  const double noise_left =
      std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0)) /
      std::reduce(weights.begin(), weights.end());
  const double measured = whole.tolerance.measured.share_of(base_time_of(whole));
  const double allowance = whole.tolerance.allowance.share_of(base_time_of(whole));
  whole.tolerance.allowance = {
      std::min(allowance, std::max(least_margin * measured, allowance * noise_left))};
}

}  // namespace cubscope
