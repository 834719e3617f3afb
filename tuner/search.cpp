#include "tuner/search.hpp"

#include <algorithm>
#include <cmath>

// A generation of candidates takes as long to compile as one does, and a budget has room for only a
// few. So the first looks at every value of every knob, and the later ones also put together
// the changes that have helped apart.

namespace cubscope {
namespace {

/// A smaller ratio of times is noise.
constexpr double real_gain = 1.01;
/// What has been this much slower is tried again only from close by.
constexpr double clear_loss = 1.15;

Policy moved(Policy policy, const std::map<std::size_t, std::int64_t>& move) {
  for (const auto& [knob, value] : move) {
    policy[knob] = value;
  }
  return policy;
}

/// The knob's values, the nearest to `target` first.
std::vector<std::int64_t> nearest_first(const Knob& knob, double target) {
  std::vector<std::int64_t> values = knob.values;
  std::ranges::stable_sort(values, {}, [&](std::int64_t value) {
    return std::abs(std::log((static_cast<double>(value) + 2) / (target + 2)));
  });
  return values;
}

}  // namespace

Search::Search(const PolicySpace& space, Shape shape, Policy cubs)
    : space_(space),
      shape_(shape),
      cubs_(std::move(cubs)),
      next_in_turn_(std::in_place, space.knobs.size()) {
  proposed_[cubs_];
  for (const Changes& changes :
       space.starts ? space.starts({space, cubs_, shape_}) : std::vector<Changes>{}) {
    Policy start = cubs_;
    for (const auto& [knob, value] : changes) {
      start[space.index_of(knob)] = value;
    }
    if (allows(start)) {
      starts_.push_back(std::move(start));
    }
  }
}

bool Search::allows(const Policy& policy) const { return space_.allows({space_, policy, shape_}); }

bool Search::matters(std::size_t knob, const Policy& policy) const {
  const Condition& condition = space_.knobs[knob].matters;
  return !condition || condition({space_, policy, shape_});
}

void Search::record(const Policy& policy, std::optional<double> time) {
  Proposal& proposal = proposed_.at(policy);
  proposal.is_recorded = true;
  proposal.time = time;
}

std::vector<std::pair<double, Policy>> Search::ranking() const {
  std::vector<std::pair<double, Policy>> ranked;
  for (const auto& [policy, proposal] : proposed_) {
    if (proposal.time) {
      ranked.emplace_back(*proposal.time, policy);
    }
  }
  std::ranges::sort(ranked);
  return ranked;
}

std::vector<std::pair<double, Search::Move>> Search::moves_from(const Policy& centre) const {
  std::vector<std::pair<double, Move>> moves;
  const auto others_of = [&](std::size_t knob) {
    std::vector<std::int64_t> values =
        nearest_first(space_.knobs[knob], static_cast<double>(centre[knob]));
    std::erase_if(values,
                  [&](auto value) { return value == centre[knob] || !matters(knob, centre); });
    return values;
  };
  for (std::size_t knob = 0; knob < centre.size(); ++knob) {
    const std::vector<std::int64_t> values = others_of(knob);
    // A long list is sampled more densely, since few of its values are far apart.
    const double step = std::min(1.0, 8 / static_cast<double>(values.size() + 1));
    double distance = 1;
    for (const std::int64_t value : values) {
      moves.push_back({distance, {{knob, value}}});
      distance += step;
    }
  }
  // The same tile in another shape, which no change of one knob reaches.
  for (const auto& [threads_name, items_name] : space_.tiles) {
    const std::size_t threads = space_.index_of(threads_name);
    const std::size_t items = space_.index_of(items_name);
    double distance = 0.5;
    for (const std::int64_t count : others_of(threads)) {
      const auto tile = static_cast<double>(centre[threads] * centre[items]);
      const std::vector<std::int64_t> each =
          nearest_first(space_.knobs[items], tile / static_cast<double>(count));
      // An even number of items may have bank conflicts that the next has not.
      moves.push_back({++distance, {{threads, count}, {items, each.at(0)}}});
      moves.push_back({distance + 2, {{threads, count}, {items, each.at(1)}}});
    }
  }
  return moves;
}

std::map<Search::Move, double> Search::gains() const {
  std::map<Move, double> found;
  for (const auto& [policy, proposal] : proposed_) {
    const auto parent = proposed_.find(proposal.parent);
    if (proposal.is_recorded && parent != proposed_.end() && parent->second.time) {
      double& gain = found[proposal.move];
      gain = std::max(gain, parent->second.time.value_or(0) / proposal.time.value_or(HUGE_VAL));
    }
  }
  return found;
}

std::vector<Policy> Search::centres() {
  const std::vector<std::pair<double, Policy>> ranked = ranking();
  if (proposed_.size() == 1 || ranked.empty()) {
    return starts_.empty() ? std::vector<Policy>{cubs_}
                           : std::vector<Policy>{starts_.front(), cubs_};
  }
  if (const std::optional<double> time = proposed_.at(cubs_).time; time && !leader_) {
    leader_ = {*time, cubs_};
  }
  if (!leader_ || ranked.front().first * real_gain < leader_->first) {
    leader_ = ranked.front();
    stalls_ = 0;
  } else if (std::ranges::all_of(proposed_,
                                 [](const auto& one) { return one.second.is_recorded; })) {
    ++stalls_;
  }
  // A close second may be on another hill. After a generation without a gain, only the leader's
  // own neighbours are still owed.
  std::vector<Policy> chosen{leader_->second};
  constexpr std::size_t beam = 3;
  for (const auto& [time, policy] : ranked) {
    if (stalls_ == 0 && chosen.size() < beam && policy != chosen.front() &&
        time < clear_loss * leader_->first) {
      chosen.push_back(policy);
    }
  }
  return chosen;
}

std::vector<Search::Move> Search::combinations(const std::map<Move, double>& known) {
  std::multimap<double, Move, std::greater<>> helpful;
  for (const auto& [move, gain] : known) {
    if (gain > real_gain) {
      helpful.emplace(gain, move);
    }
  }
  std::vector<Move> all;
  Move together;
  for (const auto& [gain, move] : helpful) {
    if (std::ranges::none_of(move, [&](const auto& one) { return together.contains(one.first); })) {
      together.insert(move.begin(), move.end());
      all.push_back(together);
    }
  }
  return all;
}

std::vector<Policy> Search::propose(std::size_t most) {
  const std::vector<Policy> around = centres();
  const std::map<Move, double> known = gains();
  std::multimap<double, Proposal> queue;
  for (const Policy& start : starts_) {
    queue.insert({0, {start}});
  }
  for (const Move& together : combinations(known)) {
    queue.insert({0, {around.front(), together}});
  }

  // Only the first generation looks far, and the runners-up get only their nearest neighbours.
  // That keeps the later ones small.
  constexpr double near = 2;
  const double far = proposed_.size() == 1 ? HUGE_VAL : 2 * near;
  for (std::size_t rank = 0; rank < around.size(); ++rank) {
    for (const auto& [distance, move] : moves_from(around[rank])) {
      const double gain = known.contains(move) ? known.at(move) : 1;
      const double cost = distance * (gain * clear_loss < 1 ? 3 : 1) / (gain > real_gain ? 2 : 1);
      if (cost <= (rank == 0 ? far : near)) {
        queue.insert({cost * static_cast<double>(1 + (2 * rank)), {around[rank], move}});
      }
    }
  }

  std::vector<Policy> chosen;
  for (const auto& [cost, proposal] : queue) {
    Policy policy = moved(proposal.parent, proposal.move);
    if (chosen.size() < most && allows(policy) && proposed_.emplace(policy, proposal).second) {
      chosen.push_back(std::move(policy));
    }
  }
  return chosen;
}

std::vector<Policy> Search::enumerate(std::size_t most) {
  std::vector<Policy> chosen;
  constexpr int most_steps = 100'000;
  for (int step = 0; next_in_turn_ && chosen.size() < most && step < most_steps; ++step) {
    std::vector<std::size_t>& indices = *next_in_turn_;
    Policy policy(indices.size());
    for (std::size_t knob = 0; knob < policy.size(); ++knob) {
      policy[knob] = space_.knobs[knob].values[indices[knob]];
    }
    for (std::size_t knob = 0; knob < policy.size(); ++knob) {
      policy[knob] = matters(knob, policy) ? policy[knob] : cubs_[knob];
    }
    if (allows(policy) && proposed_.try_emplace(policy).second) {
      chosen.push_back(std::move(policy));
    }
    std::size_t knob = 0;
    for (; knob < indices.size() && ++indices[knob] == space_.knobs[knob].values.size(); ++knob) {
      indices[knob] = 0;
    }
    if (knob == indices.size()) {
      next_in_turn_.reset();
    }
  }
  return chosen;
}

}  // namespace cubscope
