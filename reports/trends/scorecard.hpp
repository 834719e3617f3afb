#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/merge.hpp"

// Each primitive's share of a card's bandwidth ceiling, beside its share on the reference cards.
// docs/reports.md says how the workloads are chosen.

namespace cubscope {

struct Score {
  std::string label;             ///< "family/variant"
  const Entry* entry = nullptr;  ///< Null for a variant that is here only because it failed.
  std::optional<double> share;
  double bytes = 0;
  std::vector<std::optional<double>> on_references;
  /// The share on the same model of card if that is a reference, and else the least on any.
  std::optional<double> expected;
  bool is_low = false;
  bool lacks_tuning = false;
  bool was_throttled = false;
  std::size_t failures = 0;  ///< This and the next count all the variant's configurations.
  std::size_t known_bugs = 0;

  /// `cubscope tune` takes it, and it is low, or far from its ceiling for want of a tuning.
  [[nodiscard]] bool is_worth_tuning() const;
  /// "FAILED in 2, THROTTLED", or nothing.
  [[nodiscard]] std::string marks() const;
};

struct Scorecard {
  /// Of the expected share or ceiling. Cards of one model differ by far less.
  static constexpr double low_below = 0.8;

  struct Reference {
    std::size_t index;
    const Context* context;
  };

  std::vector<std::string> references;  ///< None if the run was made in another way than they.
  std::optional<Reference> same_model;  ///< The one that is this model of card.
  int architecture = 0;                 ///< 90 for sm_90.
  /// For another model, the median of its shares over those expected, if that is under 1. More
  /// bandwidth a multiprocessor lowers most shares, and only what falls further is unusual.
  double typical = 1;
  std::vector<Score> scores;  ///< The largest share first.
  /// CUB's variants, or whole families, that were planned and have no bar for want of a time.
  std::vector<std::string> untimed;

  /// A picture of one family would only repeat its table.
  bool spans_families = false;
};

/// It points into both arguments.
Scorecard make_scorecard(const Results& results, const std::vector<NamedResults>& references);

/// Whether much of a run was skipped for want of a GPU, as when someone tries a whole suite.
bool missed_a_gpu(const Results& results);

}  // namespace cubscope
