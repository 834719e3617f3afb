#include "reports/pages/report_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/model/ranking.hpp"
#include "reports/model/setup.hpp"
#include "reports/model/units.hpp"
#include "reports/pages/comparison_page.hpp"
#include "reports/pages/family_figures.hpp"
#include "reports/pages/finding_blocks.hpp"
#include "reports/pages/history_page.hpp"
#include "reports/pages/profile_blocks.hpp"
#include "reports/pages/scorecard_blocks.hpp"
#include "reports/pages/throughput_figures.hpp"
#include "reports/pages/tuning_blocks.hpp"

// The page of `cubscope report`: its conclusions, its own tables, and the order of all its
// sections.

namespace cubscope {
namespace {

std::string describe_run(const NamedResults& run) {
  const Context& context = run.results.context;
  if (context.origin != Origin::cubscope) {
    return fmt::format("Measured by {}{} ({}).", name_of(context.origin),
                       context.gpu ? " on " + context.gpu->name : "", run.name);
  }
  std::string text =
      context.is_reference
          ? fmt::format("Not measured here: the reference results of an {} with CUB {}.",
                        gpu_name(context), context.build.cub)
          : fmt::format("Measured with {} and CUB {} ({}).", gpu_name(context), context.build.cub,
                        run.name);
  if (const auto& bandwidth = context.gpu_bandwidth) {
    text += fmt::format(" The GPU reads {}B/s and copies {}B/s.", format_rate(bandwidth->read),
                        format_rate(bandwidth->copy));
  }
  return text;
}

void add_conclusions(std::vector<Text>& conclusions, const Layer& layer) {
  const Results& results = layer.results();
  const Context& context = results.context;
  conclusions.emplace_back(describe_run(*layer.run),
                           context.is_reference ? Tone::doubtful : Tone::plain);
  if (!results.entries.empty()) {
    const bool failed = results.has_failure();
    const char* otherwise = std::ranges::any_of(results.entries, is_failure, &Entry::status)
                                ? "Nothing new failed"
                                : "Nothing failed";
    conclusions.emplace_back(
        fmt::format("{}: {}.", failed ? "Some failed" : otherwise, count_statuses(results)),
        failed ? Tone::bad : Tone::good);
  }
  if (!context.is_whole()) {
    conclusions.emplace_back("The run is incomplete: it was cut short, or lacks a shard.",
                             Tone::bad);
  }
  if (context.shard) {
    conclusions.emplace_back(
        fmt::format("This is shard {} of {}.", context.shard->index, context.shard->count),
        Tone::doubtful);
  }
  if (context.no_gpu_reason && !results.entries.empty()) {
    conclusions.emplace_back(
        fmt::format("Only host variants could run, so nothing here measures CUB: {}.",
                    *context.no_gpu_reason),
        Tone::doubtful);
  }
  if (const std::optional<std::string> remark = jit_remark(context)) {
    conclusions.emplace_back(*remark, Tone::doubtful);
  }
  if (const std::size_t throttled = count_throttled(results); throttled != 0) {
    conclusions.emplace_back(
        fmt::format("The GPU's clock was throttled during {} of them.", throttled), Tone::doubtful);
  }
  std::ranges::move(scorecard_conclusions(layer.scorecard, context),
                    std::back_inserter(conclusions));
  std::ranges::move(profile_conclusions(layer), std::back_inserter(conclusions));
  std::ranges::move(tuning_conclusions(layer), std::back_inserter(conclusions));
  std::ranges::move(finding_conclusions(layer), std::back_inserter(conclusions));
}

std::vector<Block> failures(const Overlay& overlay) {
  Table table{{{"status"}, {"configuration"}, {"reason"}}};
  for (const Layer& layer : overlay) {
    for (const Entry& entry : layer.results().entries) {
      if (is_failure(entry.status)) {
        table.rows.push_back(
            {{std::string(name_of(entry.status)), entry.fails() ? Tone::bad : Tone::doubtful},
             layer.qualify(entry.name),
             entry.reason});
      }
    }
  }
  return unless_empty(std::move(table));
}

std::string share_of(const Measurement& measured) {
  return measured.bandwidth_share ? fmt::format("{} {}{}", format_share(measured.bandwidth_share),
                                                measured.timing_mode == "host" ? "host " : "",
                                                measured.bandwidth_ceiling.value_or(""))
                                  : "";
}

std::vector<Block> winners(const Overlay& overlay) {
  Table table{{{"workload"}, {"fastest"}, {"time", true}, {"of ceiling", true}, {"next"}}};
  std::vector<std::pair<std::string, std::vector<Text>>> rows;
  const auto workload_of = [](const Entry* entry) {
    return entry->family + ' ' + workload_name(entry->params);
  };
  for (const Layer& layer : overlay) {
    for (const auto& [workload, entries] : group_by(all_entries(layer.results()), workload_of)) {
      const std::vector<Timed> ranked = rank(entries).fastest_first;
      if (ranked.empty()) {
        continue;
      }
      const Measurement& best = *ranked.front().measured;
      rows.push_back(
          {workload,
           {layer.qualify(workload),
            ranked.front().entry->variant + (best.timing_mode == "net" ? " (on chip)" : ""),
            format_time(best.real_time), share_of(best),
            ranked.size() == 1 ? ""
                               : fmt::format("{}, {:.2f}×", ranked[1].entry->variant,
                                             ranked[1].measured->real_time / best.real_time)}});
    }
  }
  // Each workload's runs go side by side.
  for (const auto& [workload, group] : group_by(rows, [](const auto& row) { return row.first; })) {
    for (const auto& row : group) {
      table.rows.push_back(row.second);
    }
  }
  return unless_empty(std::move(table));
}

std::vector<Block> kernel_tables(const Overlay& overlay) {
  Table table{{{"configuration"}, {"kernel"}, {"time", true}}};
  for (const KernelRecord::Fact& fact : KernelRecord{}.facts()) {
    table.columns.push_back({fact.what, true});
  }
  for (const Layer& layer : overlay) {
    for (const Entry& entry : layer.results().entries) {
      if (!entry.measurement || !entry.measurement->kernels) {
        continue;
      }
      for (const KernelRecord& kernel : *entry.measurement->kernels) {
        auto& row = table.rows.emplace_back(
            std::vector<Text>{layer.qualify(entry.name), kernel.name, format_time(kernel.gpu_us)});
        std::ranges::transform(kernel.facts(), std::back_inserter(row), &KernelRecord::Fact::value);
      }
    }
  }
  table.fold = fmt::format("{} kernels", table.rows.size());
  return unless_empty(std::move(table));
}

/// Another page's content as part of one section.
void embed(std::vector<Block>& blocks, Document page) {
  blocks.insert(blocks.end(), page.conclusions.begin(), page.conclusions.end());
  for (Section& section : page.sections) {
    std::ranges::move(section.blocks, std::back_inserter(blocks));
  }
}

/// Of each later run against the first.
std::vector<Block> comparisons(const Overlay& overlay, const ToleranceOptions& tolerance,
                               std::vector<Text>& conclusions) {
  std::vector<Block> blocks;
  for (std::size_t i = 1; i < overlay.size(); ++i) {
    const Comparison comparison = compare(*overlay.front().run, *overlay[i].run, {tolerance});
    if (comparison.has_ratio()) {
      // A report is no gate, so a summary takes the place of the gate's answer.
      Document page = comparison_document(comparison);
      page.conclusions.front() = conclusions.emplace_back(
          fmt::format("With {} against {}: {}.", overlay[i].label, overlay.front().label,
                      count_rulings(comparison)),
          comparison.answer() == GateAnswer::failed ? Tone::bad : Tone::plain);
      embed(blocks, std::move(page));
    }
  }
  return blocks;
}

std::vector<Block> trends(const std::vector<NamedResults>& runs,
                          const ToleranceOptions& tolerance) {
  HistoryBuilder builder;
  for (const NamedResults& run : runs) {
    builder.add(run);
  }
  const History history = std::move(builder).finish(tolerance);
  std::vector<Block> blocks;
  if (std::ranges::any_of(history.trends,
                          [](const Trend& trend) { return trend.times.size() > 2; })) {
    embed(blocks, history_document(history));
  }
  return blocks;
}

std::vector<Block> setups(const Overlay& overlay) {
  Table table{{{"what"}}, {{"date"}}};
  for (const SetupFact& fact : setup_facts({})) {
    table.rows.push_back({fact.what});
  }
  for (const Layer& layer : overlay) {
    table.columns.push_back({layer.run->name});
    auto row = table.rows.begin();
    row->emplace_back(layer.results().context.date);
    for (const SetupFact& fact : setup_facts(layer.results().context)) {
      (++row)->emplace_back(fact.value);
    }
  }
  std::erase_if(table.rows, [](const std::vector<Text>& row) {
    return std::all_of(row.begin() + 1, row.end(),
                       [](const Text& cell) { return cell.text.empty(); });
  });
  table.fold = "Machine, build and options";
  return unless_empty(std::move(table));
}

std::vector<Text> row_of(const Entry& entry) {
  if (!entry.measurement) {
    return {entry.name, "", "", "",
            "",         "", "", {entry.outcome(), entry.fails() ? Tone::bad : Tone::quiet}};
  }
  const Measurement& measured = *entry.measurement;
  return {entry.name,
          format_time(measured.real_time),
          fmt::format("{:.1f}%", 100 * measured.interval.half_width() / measured.real_time),
          fmt::to_string(measured.rounds.size()),
          measured.bytes_per_second > 0 ? format_rate(measured.bytes_per_second) + "B/s" : "",
          share_of(measured),
          format_bytes(static_cast<double>(measured.temporary_bytes)),
          concat(measured.timing_mode, measured.was_throttled() ? ", throttled" : "",
                 measured.sums ? ", " + describe(*measured.sums) : "")};
}

std::vector<Block> all_results(const Overlay& overlay) {
  std::vector<Block> blocks = setups(overlay);
  for (const Layer& layer : overlay) {
    Table table{{{"configuration"},
                 {"time", true},
                 {"±", true},
                 {"rounds", true},
                 {"throughput", true},
                 {"of ceiling", true},
                 {"temporary", true},
                 {"timing"}}};
    std::ranges::transform(layer.results().entries, std::back_inserter(table.rows), row_of);
    table.fold = layer.qualify(fmt::format("All {} configurations", table.rows.size()));
    add_blocks(blocks, std::move(table));
  }
  return blocks;
}

}  // namespace

Document report_document(const std::vector<NamedResults>& runs, const ToleranceOptions& tolerance,
                         const std::vector<FamilyFigure>& figures) {
  const Overlay overlay = choose_overlay(runs);
  Document document{overlay.size() == 1 && runs.front().results.context.gpu
                        ? "cubscope report: " + gpu_name(runs.front().results.context)
                        : "cubscope report"};
  if (std::ranges::all_of(runs, [](const NamedResults& run) {
        return run.results.context.is_reference.has_value();
      })) {
    document.title = "cubscope's reference report: not measured here";
  }
  for (const Layer& layer : overlay) {
    add_conclusions(document.conclusions, layer);
  }
  if (overlay.size() < runs.size()) {
    const auto failed = std::ranges::count_if(runs, &Results::has_failure, &NamedResults::results);
    document.conclusions.emplace_back(
        fmt::format("These are {} of {} runs, of which {} had failures. History and CSV use all.",
                    overlay.size(), runs.size(), failed),
        Tone::doubtful);
  }
  document.sections = {
      {"Scorecard", scorecard_blocks(overlay)},
      {"Failures", failures(overlay)},
      {"Where the time goes", site_blocks(overlay)},
      {"What each change saves", advice_blocks(overlay)},
      {"Tuning", tuning_blocks(overlay)},
      {"Fastest variants", winners(overlay)},
      {"Throughput", throughput_figures(overlay)},
  };
  std::ranges::move(family_sections(overlay, figures), std::back_inserter(document.sections));
  std::vector<Section> later{
      {"Kernels", kernel_tables(overlay)},
      {"Investigations", investigation_blocks(overlay)},
      {"Findings", finding_blocks(overlay)},
      {"Programs", program_blocks(overlay)},
      {"Catalogue", catalogue_blocks(overlay)},
      {"Comparison", comparisons(overlay, tolerance, document.conclusions)},
      {"History", trends(runs, tolerance)},
      {"All results", all_results(overlay)},
  };
  std::ranges::move(later, std::back_inserter(document.sections));
  return document;
}

}  // namespace cubscope
