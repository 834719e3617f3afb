#include "reports/terminal/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "reports/document/text_table.hpp"
#include "reports/files/read.hpp"
#include "reports/model/ranking.hpp"
#include "reports/model/setup.hpp"
#include "reports/model/units.hpp"
#include "reports/pages/scorecard_blocks.hpp"
#include "reports/trends/scorecard.hpp"

// What `cubscope run` prints at its end.

namespace cubscope {
namespace {

std::string bar_of(std::optional<double> share) {
  constexpr std::size_t width = 30;
  std::string bar(static_cast<std::size_t>(std::lround(std::min(share.value_or(0), 1.0) * width)),
                  '#');
  bar.resize(share ? width : 0, '.');
  return bar;
}

/// Its bars, after an empty line. Nothing for one family.
std::string render_scorecard(const Scorecard& card) {
  if (!card.spans_families) {
    return "";
  }
  std::vector<TextRow> rows{{"primitive", "moves", "share of the bandwidth ceiling", "here"}};
  std::ranges::copy(card.references, std::back_inserter(rows.front()));
  for (const Score& score : card.scores) {
    TextRow& row =
        rows.emplace_back(TextRow{score.label, score.share ? format_bytes(score.bytes) : "",
                                  bar_of(score.share), format_share(score.share)});
    std::ranges::transform(score.on_references, std::back_inserter(row), format_share);
    row.push_back(score.marks());
  }
  TextLayout layout{.columns = {{}, {.is_numeric = true}, {}}};
  layout.columns.resize(rows.front().size(), {.is_numeric = true});
  layout.columns.emplace_back();
  layout.fit(rows);
  return '\n' + layout.render_all(rows);
}

std::string render_bandwidth(const std::optional<Bandwidth>& bandwidth) {
  return bandwidth ? fmt::format("; reads {}B/s, copies {}B/s", format_rate(bandwidth->read),
                                 format_rate(bandwidth->copy))
                   : "";
}

std::string render_machine(const Context& context) {
  std::string text = "GPU    none\n";
  if (const auto& gpu = context.gpu) {
    text = fmt::format("GPU    {}, driver {}{}\n", gpu->name, gpu->driver.value_or("unknown"),
                       render_bandwidth(context.gpu_bandwidth));
  }
  if (context.host_bandwidth) {
    text += fmt::format("Host   one thread{}\n", render_bandwidth(context.host_bandwidth));
  }
  return text + fmt::format("Build  CUB {}, CUDA {}, commit {}; {} cache, seed {}\n",
                            context.build.cub, context.build.toolkit, context.build.commit,
                            context.cache, context.seed);
}

/// The same in every family's part, so that they line up.
const TextLayout run_layout{.columns = {{25},
                                        {9, true},
                                        {6, true},
                                        {8, true},
                                        {7, true},
                                        {9, true},
                                        {9, true},
                                        {9, true},
                                        {6, true},
                                        {}},
                            .gap = 1};

double relative(double value, double base) { return base > 0 ? value / base : 1; }

std::string render_kernels(const Measurement& measured) {
  if (!measured.kernels) {
    return "";
  }
  std::string text = fmt::format("    {:<23} {:>9}\n", "in kernels",
                                 format_time(measured.kernel_time.value_or(0)));
  for (const KernelRecord& kernel : *measured.kernels) {
    text += fmt::format("{:>37}  {} x {} <<<{}, {}>>>, {} registers, {} shared{}, occupancy {}\n",
                        format_time(kernel.gpu_us), kernel.launches, kernel.name, kernel.grid,
                        kernel.threads, kernel.registers,
                        format_bytes(static_cast<double>(kernel.shared_bytes)),
                        kernel.local_bytes != 0 ? concat(", ", kernel.local_bytes, " B local") : "",
                        kernel.occupancy ? kernel.occupancy->describe() : "unknown");
  }
  return text;
}

std::string render_row(const std::string& variant, const Measurement& measured,
                       const std::string& ratio) {
  std::string notes = measured.timing_mode == "graph" ? "" : measured.timing_mode + ' ';
  notes += measured.sums ? describe(*measured.sums) + ' ' : "";
  if (measured.clocks && !measured.clocks->throttled_by.empty()) {
    notes += fmt::format("THROTTLED ({})", fmt::join(measured.clocks->throttled_by, ", "));
  }
  const std::string share = measured.bandwidth_share
                                ? concat(format_share(measured.bandwidth_share), ' ',
                                         measured.bandwidth_ceiling.value_or(""))
                                : "-";
  return run_layout.render({variant, format_time(measured.real_time),
                            fmt::format("{:.1f}%", 100 * relative(measured.interval.half_width(),
                                                                  measured.real_time)),
                            ratio, format_rate(measured.items_per_second),
                            format_rate(measured.bytes_per_second) + 'B', share,
                            format_bytes(static_cast<double>(measured.temporary_bytes)),
                            fmt::to_string(measured.device_allocations), ' ' + notes}) +
         render_kernels(measured);
}

std::string render_workload(const Entries& entries) {
  const auto [fastest_first, floors, unmeasured] = rank(entries);
  std::string text;
  for (const auto [entry, measured] : fastest_first) {
    const double best = fastest_first.front().measured->real_time;
    text += render_row(entry->variant, *measured,
                       fmt::format("{:.2f}x", relative(measured->real_time, best)));
  }
  for (const auto [entry, measured] : floors) {
    text += render_row(entry->variant, *measured, "floor");
  }
  for (const auto& [outcome, group] : group_by(unmeasured, &Entry::outcome)) {
    std::vector<std::string> variants;
    for (const Entry* entry : group) {
      variants.push_back(entry->variant);
    }
    text += fmt::format("  {:<25} {}\n", fmt::format("{}", fmt::join(variants, ", ")), outcome);
  }
  return text;
}

bool any_ran(const Results& results) {
  return std::ranges::any_of(results.entries,
                             [](const Entry& one) { return one.measurement.has_value(); });
}

std::string render_totals(const Results& results) {
  std::string text = count_statuses(results) + ".\n";
  if (const std::size_t throttled = count_throttled(results); throttled != 0) {
    text += fmt::format("The GPU's clock was throttled during {} of them.\n", throttled);
  }
  const Context& context = results.context;
  if (context.gpu && !context.gpu->driver) {
    text += "NVML is not available, so throttling was not watched for.\n";
  }
  if (const std::optional<std::string> remark = jit_remark(context)) {
    text += *remark + '\n';
  }
  if (context.no_gpu_reason) {
    text +=
        fmt::format("No usable GPU: {}.\n{}; nothing here measures CUB.\n", *context.no_gpu_reason,
                    any_ran(results) ? "Only host variants ran" : "No host variant ran either");
  }
  return text;
}

}  // namespace

std::string render_table(const Results& results, bool with_times) {
  const auto workload_of = [](const Entry* entry) { return workload_name(entry->params); };

  // Without a GPU nearly all is skipped, and the totals say why. Where nothing ran, the host
  // variants still give their own reasons.
  Entries shown = all_entries(results);
  if (results.context.no_gpu_reason) {
    const bool has_times = any_ran(results);
    std::erase_if(shown, [&](const Entry* one) {
      return one->status == Status::skipped &&
             (has_times || one->reason.ends_with(*results.context.no_gpu_reason));
    });
  }

  std::erase_if(shown, [&](const Entry* one) { return !with_times && !is_failure(one->status); });

  const Scorecard card = make_scorecard(results, reference_results());
  std::string text = render_machine(results.context) + render_scorecard(card);
  for (const auto& [family, of_family] : group_by(shown, &Entry::family)) {
    text += '\n' + run_layout.render({"variant", "median", "+/-", "ratio", "items/s", "bytes/s",
                                      "bandwidth", "temporary", "allocs", " timing"});
    for (const auto& [workload, of_workload] : group_by(of_family, workload_of)) {
      text += fmt::format("{} {}\n{}", family, workload, render_workload(of_workload));
    }
  }
  for (const ReportedFinding& reported : results.findings) {
    text += fmt::format("\n{}\n{}\n", reported.benchmark, to_string(reported.finding));
  }
  for (const Entry& entry : results.entries) {
    if (entry.reproduce) {
      text += fmt::format("\nTo reproduce {}:\n  {}\n", entry.name, *entry.reproduce);
    }
    if (entry.shrunk) {
      text += fmt::format("or, shrunk:\n  {}\n", *entry.shrunk);
    }
  }
  text += '\n' + render_totals(results);
  for (const Text& conclusion : scorecard_conclusions(card, results.context)) {
    text += conclusion.text + '\n';
  }
  return text;
}

}  // namespace cubscope
