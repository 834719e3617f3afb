#include "reports/pages/comparison_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "reports/charts/charts.hpp"
#include "reports/model/units.hpp"

// A comparison as a page.

namespace cubscope {
namespace {

constexpr std::size_t most_intervals_drawn = 60;

Tone tone_of(const ComparedCase& one) {
  if (one.is_accepted) {
    return Tone::plain;
  }
  const Ruling ruling = one.is_reference ? Ruling::same : one.ruling;
  if (ruling <= Ruling::slower || one.is_in_doubt) {
    return Tone::bad;
  }
  if (ruling == Ruling::inconclusive) {
    return Tone::doubtful;
  }
  return ruling == Ruling::faster ? Tone::good : Tone::plain;
}

std::string interval_of(const ComparedCase& one) {
  return one.interval ? fmt::format("{} to {}", format_change(one.interval->low),
                                    format_change(one.interval->high))
                      : "";
}

enum class Group : std::uint8_t { changed, accepted, unchanged, references };

Group group_of(const ComparedCase& one) {
  if (one.is_accepted) {
    return Group::accepted;
  }
  if (one.is_reference) {
    return Group::references;
  }
  return one.ruling < Ruling::same ? Group::changed : Group::unchanged;
}

Table table_of(const Comparison& comparison, Group group) {
  Table table{{{"verdict"},
               {"change", true},
               {"interval", true},
               {"base", true},
               {"new", true},
               {"configuration"},
               {"remark"}}};
  for (const ComparedCase& one : rows_of(comparison)) {
    if (group_of(one) == group) {
      table.rows.push_back(
          {{concat(name_of(one.ruling), one.is_accepted ? ", accepted" : ""), tone_of(one)},
           one.ratio ? format_change(*one.ratio) : "",
           interval_of(one),
           time_if_any(one.base_time),
           time_if_any(one.new_time),
           one.name,
           one.remark});
    }
  }
  table.is_whole = group == Group::changed;
  if (group > Group::accepted) {
    table.fold = fmt::format("{} configurations", table.rows.size());
  }
  return table;
}

/// Of the cases whose time moved, and of those whose kernels changed though it did not.
std::vector<Block> kernel_blocks(const Comparison& comparison) {
  constexpr std::size_t most_cases = 40;
  const auto has_changed = [](const KernelChange& kernel) {
    return !kernel.changes.empty() || !kernel.base_time || !kernel.new_time;
  };
  std::vector<Block> blocks;
  std::size_t cases = 0;
  for (const ComparedCase& one : comparison.cases) {
    if ((one.explanation.empty() && std::ranges::none_of(one.kernels, has_changed)) ||
        ++cases > most_cases) {
      continue;
    }
    blocks.emplace_back(
        Text(fmt::format("In {}, {}.", one.name,
                         one.explanation.empty() ? "the kernels changed" : one.explanation)));
    Table table{{{"base", true}, {"new", true}, {"kernel"}, {"what changed"}}};
    for (const KernelChange& kernel : one.kernels) {
      table.rows.push_back({time_if_any(kernel.base_time), time_if_any(kernel.new_time),
                            kernel.name, kernel.describe()});
    }
    add_blocks(blocks, std::move(table));
  }
  if (cases > most_cases) {
    blocks.emplace_back(
        Text(fmt::format("The JSON has {} more.", cases - most_cases), Tone::quiet));
  }
  return blocks;
}

std::size_t colour_of(const ComparedCase& one) {
  const std::map<Tone, std::size_t> colours{
      {Tone::bad, 5}, {Tone::doubtful, 1}, {Tone::good, 0}, {Tone::plain, 6}};
  return colours.at(tone_of(one));
}

/// The table, under a chart of them all if there are more than a screen holds.
std::vector<Block> change_blocks(const Comparison& comparison) {
  constexpr std::size_t rows_on_a_screen = 15;
  constexpr std::size_t most_drawn = 500;
  std::vector<ChangeBar> bars;
  for (const ComparedCase& one : comparison.cases) {
    if (one.ratio && group_of(one) == Group::changed) {
      bars.push_back({*one.ratio, fmt::format("{} {}", one.name, describe(one)), colour_of(one)});
    }
  }
  std::vector<Block> blocks;
  if (bars.size() > rows_on_a_screen) {
    const std::string caption =
        bars.size() > most_drawn
            ? fmt::format("The gravest {} of {} changes in time", most_drawn, bars.size())
            : fmt::format("All {} changes in time", bars.size());
    bars.resize(std::min(bars.size(), most_drawn));
    std::ranges::stable_sort(bars, std::greater{}, &ChangeBar::ratio);
    const std::string range = fmt::format(", from {} to {}", format_change(bars.front().ratio),
                                          format_change(bars.back().ratio));
    add_blocks(blocks, Gallery{{{caption + range, draw(bars)}}});
  }
  add_blocks(blocks, table_of(comparison, Group::changed));
  return blocks;
}

std::vector<Block> intervals(const Comparison& comparison) {
  std::vector<IntervalRow> rows;
  std::size_t compared = 0;
  for (const ComparedCase& one : comparison.cases) {
    if (!one.ratio || one.is_reference || ++compared > most_intervals_drawn) {
      continue;
    }
    IntervalRow& row =
        rows.emplace_back(IntervalRow{.label = fmt::format("{}: {}", name_of(one.ruling), one.name),
                                      .tip = fmt::format("{} {}", one.name, describe(one)),
                                      .change = 100 * (*one.ratio - 1),
                                      .tolerance = 100 * one.tolerance.value_or(0),
                                      .colour = colour_of(one)});
    if (one.interval) {
      row.interval = {100 * (one.interval->low - 1), 100 * (one.interval->high - 1)};
    }
  }
  if (rows.empty()) {
    return {};
  }
  const std::string caption = fmt::format(
      "{} of {} configurations, the gravest first. The intervals hold together with "
      "{:g}% confidence.",
      rows.size(), compared, 100 * (1 - false_alarm_risk));
  return {Gallery{{{caption, draw(rows)}}}};
}

std::string what_is_not_excluded(const Comparison& comparison) {
  const auto per_cent = [](double ratio) { return format_share(std::max(ratio - 1, 0.0)); };
  std::vector<std::string> parts;
  parts.reserve(comparison.wholes.size() + 1);
  for (const ComparedCase& whole : comparison.wholes) {
    parts.push_back(
        fmt::format("{} in {} together", per_cent(whole.not_excluded.value_or(1)), whole.name));
  }
  std::vector<double> ratios;
  for (const ComparedCase& one : comparison.cases) {
    if (one.not_excluded && one.is_gated()) {
      ratios.push_back(*one.not_excluded);
    }
  }
  if (ratios.size() == 1) {
    parts.push_back(per_cent(ratios.front()) + " in the one time that was compared");
  } else if (!ratios.empty()) {
    parts.push_back(fmt::format("{} in a typical one, or {} in the least certain",
                                per_cent(median(ratios)), per_cent(std::ranges::max(ratios))));
  }
  if (parts.empty()) {
    return "Every time was accepted, so these runs cannot exclude a slowdown of any size.";
  }
  return fmt::format("These runs cannot exclude a slowdown of {}.", fmt::join(parts, ", "));
}

Text answer(const Comparison& comparison) {
  const std::string counts = count_rulings(comparison);
  const bool is_settled = std::ranges::none_of(comparison.cases, [](const ComparedCase& one) {
    return one.ruling == Ruling::inconclusive && one.is_gated();
  });
  switch (comparison.answer()) {
    case GateAnswer::failed:
      return {fmt::format("Failed: {}.", counts), Tone::bad};
    case GateAnswer::no_verdict:
      return {fmt::format("No verdict: {}.", counts), Tone::bad};
    case GateAnswer::not_gated:
      return fmt::format("Side by side, and not gated: {}.", counts);
    default:
      return {fmt::format("No regression found: {}. {}", counts, what_is_not_excluded(comparison)),
              is_settled ? Tone::good : Tone::doubtful};
  }
}

std::vector<std::string> counts_of(const std::map<Ruling, int>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [ruling, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, name_of(ruling)));
  }
  return parts;
}

}  // namespace

std::string describe(const ComparedCase& one) {
  std::string text = concat(one.is_accepted ? "accepted, " : "", name_of(one.ruling));
  if (one.ratio && one.base_time && one.new_time) {
    text += fmt::format(": {} to {}, {}", format_time(*one.base_time), format_time(*one.new_time),
                        format_change(*one.ratio));
    text += one.interval ? fmt::format(" ({})", interval_of(one)) : "";
  }
  for (const std::string& more : {one.remark, one.explanation}) {
    text += more.empty() ? "" : "; " + more;
  }
  return text;
}

std::vector<ComparedCase> rows_of(const Comparison& comparison) {
  std::vector<ComparedCase> rows;
  const bool has_failure = std::ranges::any_of(comparison.cases, &ComparedCase::fails);
  std::ranges::copy_if(comparison.wholes, std::back_inserter(rows), [&](const ComparedCase& one) {
    return !has_failure && (one.fails || one.is_in_doubt);
  });
  rows.insert(rows.end(), comparison.cases.begin(), comparison.cases.end());
  return rows;
}

std::string describe_unmatched(const Comparison& comparison) {
  constexpr std::size_t most_named = 20;
  const std::vector<std::string>& patterns = comparison.unmatched;
  return fmt::format("{} to accept matched nothing: '{}'{}.", counted(patterns.size(), "pattern"),
                     fmt::join(patterns | std::views::take(most_named), "', '"),
                     patterns.size() > most_named ? ", and more that the JSON has" : "");
}

std::string count_rulings(const Comparison& comparison) {
  std::map<Ruling, int> counts;
  std::map<Ruling, int> accepted;
  int references = 0;
  for (const ComparedCase& one : comparison.cases) {
    std::map<Ruling, int>& rulings = one.is_accepted ? accepted : counts;
    ++(one.is_reference && !one.is_accepted ? references : rulings[one.ruling]);
  }
  std::vector<std::string> parts = counts_of(counts);
  if (!accepted.empty()) {
    parts.push_back(fmt::format("accepted ({})", fmt::join(counts_of(accepted), ", ")));
  }
  if (references != 0) {
    parts.push_back(fmt::format("{} on the host for reference", references));
  }
  for (const ComparedCase& whole : comparison.wholes) {
    if (whole.ruling == Ruling::slower) {
      parts.push_back(fmt::format("{} together slower", whole.name));
    }
  }
  return parts.empty() ? "no configurations" : fmt::to_string(fmt::join(parts, ", "));
}

Document comparison_document(const Comparison& comparison) {
  Document document{"cubscope comparison", {answer(comparison)}};
  for (const std::string& fault : comparison.faults) {
    document.conclusions.emplace_back(fault, Tone::bad);
  }
  for (const std::string& obstacle : comparison.obstacles) {
    document.conclusions.emplace_back(obstacle, Tone::doubtful);
  }
  for (const ComparedCase& whole : comparison.wholes) {
    document.conclusions.emplace_back(fmt::format("Over {}, {}.", whole.name, describe(whole)),
                                      tone_of(whole));
  }
  document.conclusions.emplace_back(fmt::format("The base is {}, and the new run is {}. {}",
                                                comparison.base_name, comparison.new_name,
                                                comparison.options.tolerance.describe()));
  if (const std::optional<std::string>& filter = comparison.options.filter) {
    document.conclusions.emplace_back(
        fmt::format("Only names that match '{}' were compared.", *filter));
  }
  if (!comparison.unmatched.empty()) {
    document.conclusions.emplace_back(describe_unmatched(comparison), Tone::doubtful);
  }
  for (const std::string& note : comparison.notes) {
    document.conclusions.emplace_back(note, Tone::quiet);
  }

  Table contexts{{{"what"}, {"base"}, {"new"}}};
  for (const Difference& difference : comparison.differences) {
    contexts.rows.push_back({difference.what, difference.base, difference.latest});
  }
  document.sections = {
      {"Changes", change_blocks(comparison)},
      {"Accepted", unless_empty(table_of(comparison, Group::accepted))},
      {"Kernels", kernel_blocks(comparison)},
      {"What differs between the runs", unless_empty(std::move(contexts))},
      {"Intervals", intervals(comparison)},
      {"Unchanged", unless_empty(table_of(comparison, Group::unchanged))},
      {"Host variants", unless_empty(table_of(comparison, Group::references))},
  };
  return document;
}

}  // namespace cubscope
