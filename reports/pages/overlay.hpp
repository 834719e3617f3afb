#pragma once

#include <string>
#include <vector>

#include "reports/model/merge.hpp"
#include "reports/trends/scorecard.hpp"

namespace cubscope {

/// A run among those that a report shows together.
struct Layer {
  const NamedResults* run = nullptr;
  std::string label;  ///< What sets it apart from the others; empty if it is alone.
  Scorecard scorecard;

  [[nodiscard]] const Results& results() const { return run->results; }

  /// "cub_radix, CUB 3.2.0"
  [[nodiscard]] std::string qualify(const std::string& words) const {
    return label.empty() ? words : words + ", " + label;
  }
};

using Overlay = std::vector<Layer>;

/// A chart can tell no more runs apart.
constexpr std::size_t max_layers = 4;

/// All the runs if they are few. Otherwise the last of each GPU and CUB, or the last two.
Overlay choose_overlay(const std::vector<NamedResults>& runs);

}  // namespace cubscope
