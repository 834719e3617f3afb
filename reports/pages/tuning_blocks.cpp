#include "reports/pages/tuning_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cmath>

#include "reports/charts/charts.hpp"
#include "reports/model/units.hpp"

// A report's part on tunings: the candidates' times, the winner elsewhere, and its code.

namespace cubscope {
namespace {

std::vector<TriedPolicy> fastest_first(std::vector<TriedPolicy> candidates) {
  std::ranges::stable_sort(candidates, {},
                           [](const TriedPolicy& one) { return one.time_us.value_or(HUGE_VAL); });
  return candidates;
}

Gallery chart_of(const Tuning& tuning) {
  Series series{"the policies that gave a right result"};
  Extent times;
  for (const TriedPolicy& tried : fastest_first(tuning.candidates)) {
    if (const std::optional<double> time = tried.time_us) {
      series.data.push_back({{static_cast<double>(series.data.size() + 1), *time},
                             concat(tuning.changes_in(tried.policy), ": ", format_time(*time))});
      times.include(*time);
    }
  }
  if (series.data.empty() || !tuning.before_us) {
    return {};
  }
  std::vector<Limit> limits{{*tuning.before_us, "CUB's policy", 1}};
  for (const Peer& peer : tuning.peers) {
    limits.push_back({peer.time_us, peer.api, limits.size() + 1});
  }
  for (const Limit& limit : limits) {
    times.include(limit.value);
  }
  constexpr double wide_span = 5;
  const auto scale = times.high > wide_span * times.low ? decade_scale : linear_scale;
  const LineChart chart{linear_scale("rank", {0, static_cast<double>(series.data.size())}),
                        scale("time (µs)", times),
                        {series},
                        limits};
  return {.figures = {{tuning.name, draw(chart)}},
          .note = "These are the search's own brief timings. The gain is from longer ones."};
}

Table comparison_of(const Tuning& tuning) {
  Table table{{{"input"}, {"CUB's policy", true}, {"tuned", true}, {"gain", true}}};
  std::vector<OtherInput> inputs = tuning.elsewhere;
  if (tuning.has_gain()) {
    inputs.insert(inputs.begin(), {"as tuned", tuning.name, tuning.before_us, tuning.after_us});
  }
  for (const OtherInput& one : inputs) {
    table.rows.push_back(
        {one.label,
         time_if_any(one.before_us),
         time_if_any(one.after_us),
         {one.describe_gain(), one.after_us > one.before_us ? Tone::doubtful : Tone::plain}});
  }
  return table;
}

Table candidates_of(const Tuning& tuning) {
  Table table{{{"status"}, {"time", true}, {"changes to CUB's policy"}, {"reason"}}};
  for (const TriedPolicy& tried : fastest_first(tuning.candidates)) {
    table.rows.push_back({std::string(name_of(tried.status)), time_if_any(tried.time_us),
                          tuning.changes_in(tried.policy), tried.reason.value_or("")});
  }
  table.fold = "All that were tried";
  return table;
}

void add_tuning(std::vector<Block>& blocks, const Layer& layer, const Tuning& tuning) {
  std::string words =
      fmt::format("For {}, with CUB {}: {}. Its policy is {}.", layer.qualify(tuning.name),
                  tuning.cub_version, tuning.describe_search(), tuning.cub_policy);
  for (const Peer& peer : tuning.peers) {
    words += fmt::format(" {} takes {}.", peer.api, format_time(peer.time_us));
  }
  for (const std::string& note : tuning.notes) {
    words += ' ' + note;
  }
  blocks.emplace_back(Text(words));
  add_blocks(blocks, chart_of(tuning));
  add_blocks(blocks, comparison_of(tuning));
  if (tuning.has_gain()) {
    Listing listing{"The selector, and the call"};
    boost::split(listing.lines, tuning.code, [](char letter) { return letter == '\n'; });
    blocks.emplace_back(std::move(listing));
  }
  add_blocks(blocks, candidates_of(tuning));
}

}  // namespace

std::vector<Text> tuning_conclusions(const Layer& layer) {
  std::vector<Text> conclusions;
  for (const Tuning& tuning : layer.results().tunings.value_or(std::vector<Tuning>{})) {
    const Tone otherwise = tuning.has_gain() ? Tone::good : Tone::plain;
    conclusions.emplace_back(
        fmt::format("Tuning {}: {}{}.", tuning.name, tuning.verdict(),
                    tuning.has_gain() ? ", with " + tuning.changes_in(tuning.policy) : ""),
        tuning.obstacle ? Tone::bad : otherwise);
  }
  return conclusions;
}

std::vector<Block> tuning_blocks(const Overlay& overlay) {
  std::vector<Block> blocks;
  for (const Layer& layer : overlay) {
    for (const Tuning& tuning : layer.results().tunings.value_or(std::vector<Tuning>{})) {
      if (!tuning.candidates.empty()) {
        add_tuning(blocks, layer, tuning);
      }
    }
  }
  return blocks;
}

}  // namespace cubscope
