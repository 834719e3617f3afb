#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "tuner/space.hpp"

// Which policies to try next, from the times of those before. It compiles and runs nothing.

namespace cubscope {

class Search {
 public:
  /// CUB's policy counts as proposed. `space` outlives this.
  Search(const PolicySpace& space, Shape shape, Policy cubs);

  /// Up to `most` neighbours of the best so far, the most promising first, and none twice. None
  /// once all are recorded, and the search has converged.
  std::vector<Policy> propose(std::size_t most);
  /// The same for every policy of the space, in turn. It returns soon, and so perhaps none before
  /// it `has_enumerated`.
  std::vector<Policy> enumerate(std::size_t most);
  [[nodiscard]] bool has_enumerated() const { return !next_in_turn_; }

  /// Without a time if it failed.
  void record(const Policy& policy, std::optional<double> time);

  /// Those that have a time, the fastest first.
  [[nodiscard]] std::vector<std::pair<double, Policy>> ranking() const;

 private:
  /// New values for one knob, or for the two of a tile.
  using Move = std::map<std::size_t, std::int64_t>;

  struct Proposal {
    Policy parent;
    Move move;
    bool is_recorded = false;
    std::optional<double> time;
  };

  [[nodiscard]] bool allows(const Policy& policy) const;
  [[nodiscard]] bool matters(std::size_t knob, const Policy& policy) const;
  /// Each with how far it goes, from 1.
  [[nodiscard]] std::vector<std::pair<double, Move>> moves_from(const Policy& centre) const;
  /// The most by which each move has made any policy faster, as a ratio.
  [[nodiscard]] std::map<Move, double> gains() const;
  /// The most helpful move, then that with the next, and so on.
  static std::vector<Move> combinations(const std::map<Move, double>& known);
  [[nodiscard]] std::vector<Policy> centres();

  const PolicySpace& space_;
  Shape shape_;
  Policy cubs_;
  std::vector<Policy> starts_;
  std::map<Policy, Proposal> proposed_;
  std::optional<std::pair<double, Policy>> leader_;  ///< Changes only for a real gain.
  int stalls_ = 0;
  std::optional<std::vector<std::size_t>> next_in_turn_;
};

}  // namespace cubscope
