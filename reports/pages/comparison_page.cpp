#include "reports/pages/comparison_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "reports/charts/charts.hpp"
#include "reports/document/escape.hpp"
#include "reports/document/junit.hpp"
#include "reports/document/sheet.hpp"
#include "reports/files/json_codec.hpp"
#include "reports/files/json_fields.hpp"
#include "reports/model/units.hpp"

// A comparison as a page, and as CSV, JUnit and JSON.

namespace cubscope {

// NOLINTBEGIN(misc-use-anonymous-namespace): `encode` would not find them there.
static void visit_fields(auto& field, Difference& difference) {
  field("what", difference.what);
  field("base", difference.base);
  field("new", difference.latest);
}

static void visit_fields(auto& field, KernelChange& kernel) {
  field("name", kernel.name);
  field("base_time", kernel.base_time);
  field("new_time", kernel.new_time);
  field("changes", kernel.changes);
}

static void visit_fields(auto& field, ComparedCase& one) {
  field("name", one.name);
  field("verdict", one.ruling);
  field("fails", one.fails);
  field("in_doubt", one.is_in_doubt);
  field("is_reference", one.is_reference);
  field("base_time", one.base_time);
  field("new_time", one.new_time);
  field("ratio", one.ratio);
  field("interval", one.interval);
  field("not_excluded", one.not_excluded);
  field("tolerance", one.tolerance);
  field("base_rounds", one.base_rounds);
  field("new_rounds", one.new_rounds);
  field("remark", one.remark);
  field("explanation", one.explanation);
  field("kernels", one.kernels);
}
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

constexpr std::size_t most_intervals_drawn = 60;

Tone tone_of(const ComparedCase& one) {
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

/// "slower: 100.0 us to 103.0 us, +3.0% (+2.5% to +3.5%)"
std::string describe(const ComparedCase& one) {
  std::string text(name_of(one.ruling));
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

/// The rows of a table: the cases, after a whole that stops the gate where none of them does.
std::vector<ComparedCase> rows_of(const Comparison& comparison) {
  std::vector<ComparedCase> rows;
  const bool has_failure = std::ranges::any_of(comparison.cases, &ComparedCase::fails);
  std::ranges::copy_if(comparison.wholes, std::back_inserter(rows), [&](const ComparedCase& one) {
    return !has_failure && (one.fails || one.is_in_doubt);
  });
  rows.insert(rows.end(), comparison.cases.begin(), comparison.cases.end());
  return rows;
}

enum class Group : std::uint8_t { changed, unchanged, references };

Group group_of(const ComparedCase& one) {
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
      table.rows.push_back({{std::string(name_of(one.ruling)), tone_of(one)},
                            one.ratio ? format_change(*one.ratio) : "",
                            interval_of(one),
                            time_if_any(one.base_time),
                            time_if_any(one.new_time),
                            one.name,
                            one.remark});
    }
  }
  if (group != Group::changed) {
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

std::vector<Block> intervals(const Comparison& comparison) {
  const std::map<Tone, std::size_t> colours{
      {Tone::bad, 5}, {Tone::doubtful, 1}, {Tone::good, 0}, {Tone::plain, 6}};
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
                                      .colour = colours.at(tone_of(one))});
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
    if (one.not_excluded && !one.is_reference) {
      ratios.push_back(*one.not_excluded);
    }
  }
  if (ratios.size() == 1) {
    parts.push_back(per_cent(ratios.front()) + " in the one time that was compared");
  } else if (!ratios.empty()) {
    parts.push_back(fmt::format("{} in a typical one, or {} in the least certain",
                                per_cent(median(ratios)), per_cent(std::ranges::max(ratios))));
  }
  return fmt::format("These runs cannot exclude a slowdown of {}.", fmt::join(parts, ", "));
}

Text answer(const Comparison& comparison) {
  const std::string counts = count_rulings(comparison);
  const bool is_settled = std::ranges::none_of(comparison.cases, [](const ComparedCase& one) {
    return one.ruling == Ruling::inconclusive && !one.is_reference;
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

Sheet sheet_of(const Comparison& comparison) {
  Sheet sheet{{"name", "verdict", "fails", "base_us", "new_us", "ratio", "ratio_low", "ratio_high",
               "base_rounds", "new_rounds", "remark"}};
  const auto add_of_run = [&](const std::vector<std::string>& causes, GateAnswer answer) {
    const std::optional<double> none;
    for (const std::string& cause :
         comparison.options.gates ? causes : std::vector<std::string>()) {
      sheet.push_back({"run", std::string(name_of(answer)), "yes", none, none, none, none, none,
                       none, none, cause});
    }
  };
  add_of_run(comparison.faults, GateAnswer::failed);
  add_of_run(comparison.obstacles, GateAnswer::no_verdict);
  for (const ComparedCase& one : rows_of(comparison)) {
    const auto& interval = one.interval;
    sheet.push_back(
        {one.name, std::string(name_of(one.ruling)), one.fails ? "yes" : "no", one.base_time,
         one.new_time, one.ratio, interval ? std::optional(interval->low) : std::nullopt,
         interval ? std::optional(interval->high) : std::nullopt,
         static_cast<double>(one.base_rounds), static_cast<double>(one.new_rounds), one.remark});
  }
  return sheet;
}

TestSuite tests_of(const Comparison& comparison) {
  TestSuite suite{fmt::format("{} against {}", comparison.new_name, comparison.base_name)};
  const bool gates = comparison.options.gates;
  for (const std::string& fault : comparison.faults) {
    suite.cases.push_back(
        {"run", fault, gates ? TestOutcome::failure : TestOutcome::skipped, fault});
  }
  for (const std::string& obstacle : comparison.obstacles) {
    suite.cases.push_back(
        {"run", obstacle, gates ? TestOutcome::error : TestOutcome::skipped, obstacle});
  }
  for (const ComparedCase& one : rows_of(comparison)) {
    const bool is_decided = comparison.gates_times && one.ratio && !one.is_reference &&
                            one.ruling != Ruling::inconclusive;
    const TestOutcome undecided = one.is_in_doubt ? TestOutcome::error : TestOutcome::skipped;
    const TestOutcome otherwise = is_decided ? TestOutcome::passed : undecided;
    suite.cases.push_back(
        {one.family, one.name, one.fails ? TestOutcome::failure : otherwise, describe(one)});
  }
  return suite;
}

Json json_of(Comparison comparison) {
  const GateAnswer answer = comparison.answer();
  return {{"cubscope_summary", "comparison"},
          {"base", relative_or_name(comparison.base_name)},
          {"new", relative_or_name(comparison.new_name)},
          {"answer", name_of(answer)},
          {"fails", answer == GateAnswer::failed || answer == GateAnswer::no_verdict},
          {"gates_times", comparison.gates_times},
          {"threshold", comparison.options.tolerance.threshold},
          {"floor", comparison.options.tolerance.launch_floor()},
          {"differences", encode(comparison.differences)},
          {"faults", comparison.faults},
          {"obstacles", comparison.obstacles},
          {"notes", comparison.notes},
          {"wholes", encode(comparison.wholes)},
          {"cases", encode(comparison.cases)}};
}

}  // namespace

std::string count_rulings(const Comparison& comparison) {
  std::map<Ruling, int> counts;
  int references = 0;
  for (const ComparedCase& one : comparison.cases) {
    ++(one.is_reference ? references : counts[one.ruling]);
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size() + 1 + comparison.wholes.size());
  for (const auto& [ruling, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, name_of(ruling)));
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
  for (const std::string& note : comparison.notes) {
    document.conclusions.emplace_back(note, Tone::quiet);
  }

  Table contexts{{{"what"}, {"base"}, {"new"}}};
  for (const Difference& difference : comparison.differences) {
    contexts.rows.push_back({difference.what, difference.base, difference.latest});
  }
  document.sections = {
      {"Changes", unless_empty(table_of(comparison, Group::changed))},
      {"Kernels", kernel_blocks(comparison)},
      {"What differs between the runs", unless_empty(std::move(contexts))},
      {"Intervals", intervals(comparison)},
      {"Unchanged", unless_empty(table_of(comparison, Group::unchanged))},
      {"Host variants", unless_empty(table_of(comparison, Group::references))},
  };
  return document;
}

std::string render_comparison(const Comparison& comparison, Format format) {
  switch (format) {
    case Format::html:
      return render_html(comparison_document(comparison));
    case Format::md:
      return render_markdown(comparison_document(comparison));
    case Format::csv:
      return render_csv(sheet_of(comparison));
    case Format::xml:
      return render_junit({tests_of(comparison)});
    default:
      return dump(json_of(comparison));
  }
}

}  // namespace cubscope
