#include "reports/pages/overlay.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include "reports/files/read.hpp"
#include "reports/model/setup.hpp"

// Chooses the runs that a report shows together, and gives each its label and its scorecard.

namespace cubscope {
namespace {

using Describe = std::function<std::string(const NamedResults&)>;

std::size_t count_distinct(const Overlay& overlay, auto describe) {
  std::set<std::string> values;
  for (const Layer& layer : overlay) {
    values.insert(describe(layer));
  }
  return values.size();
}

/// Adds facts in which the runs differ, until no two labels are the same.
void label_layers(Overlay& overlay) {
  const std::vector<Describe> facts{
      [](const NamedResults& run) {
        return (run.results.context.is_reference ? "reference " : "") +
               gpu_name(run.results.context);
      },
      [](const NamedResults& run) { return "CUB " + run.results.context.build.cub; },
      [](const NamedResults& run) { return run.results.context.cache + " cache"; },
      [](const NamedResults& run) { return run.results.context.build.commit; },
      [](const NamedResults& run) { return run.name; },
  };
  for (const Describe& fact : facts) {
    const auto longer = [&](const Layer& layer) {
      return layer.label + (layer.label.empty() ? "" : ", ") + fact(*layer.run);
    };
    if (count_distinct(overlay, longer) >
        count_distinct(overlay, [](const Layer& layer) { return layer.label; })) {
      for (Layer& layer : overlay) {
        layer.label = longer(layer);
      }
    }
  }
}

}  // namespace

Overlay choose_overlay(const std::vector<NamedResults>& runs) {
  Overlay overlay;
  std::set<std::string> setups;
  for (const NamedResults& run : std::views::reverse(runs)) {
    const Context& context = run.results.context;
    const bool is_new = setups.insert(gpu_name(context) + ' ' + context.build.cub).second;
    if (runs.size() <= max_layers || (is_new && overlay.size() < max_layers)) {
      overlay.push_back({&run});
    }
  }
  if (overlay.size() == 1 && runs.size() > 1) {
    overlay.push_back({&runs[runs.size() - 2]});
  }
  std::ranges::reverse(overlay);
  label_layers(overlay);
  for (Layer& layer : overlay) {
    // A reference is not held against itself.
    layer.scorecard = layer.results().context.is_reference
                          ? make_scorecard(layer.results(), {})
                          : make_scorecard(layer.results(), reference_results());
  }
  return overlay;
}

}  // namespace cubscope
