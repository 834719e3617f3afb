#include "reports/pages/throughput_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "reports/model/ranking.hpp"
#include "reports/model/units.hpp"
#include "reports/pages/plotted.hpp"

// The charts that every family gets: throughput against n, beside the bandwidth ceiling.

namespace cubscope {
namespace {

/// One for each layer: the GPU's, or the host's if it shows host variants alone.
std::vector<Limit> ceilings_for(const Plotteds& points, const Overlay& overlay) {
  std::map<std::size_t, Limit> limits;
  for (const Plotted& point : points) {
    const Context& context = overlay[point.layer].results().context;
    const auto& measured = point.entry->measurement;
    const bool on_host = measured && measured->timing_mode == "host";
    const auto& bandwidth = on_host ? context.host_bandwidth : context.gpu_bandwidth;
    if (!measured || !measured->bandwidth_ceiling || !bandwidth ||
        (on_host && limits.contains(point.layer))) {
      continue;
    }
    const std::string& kind = *measured->bandwidth_ceiling;
    const double rate = kind == "read" ? bandwidth->read : bandwidth->copy;
    if (rate >= 1 && rate < 1e30) {
      const std::string label =
          fmt::format("{}{} ceiling {}B/s", on_host ? "host " : "", kind, format_rate(rate));
      limits[point.layer] = {rate / 1e9, overlay[point.layer].qualify(label), point.layer};
    }
  }
  std::vector<Limit> list;
  list.reserve(limits.size());
  for (const auto& [layer, limit] : limits) {
    list.push_back(limit);
  }
  return list;
}

}  // namespace

std::vector<Block> throughput_figures(const Overlay& overlay) {
  Plotteds all;
  for (std::size_t layer = 0; layer < overlay.size(); ++layer) {
    for (const Entry& entry : overlay[layer].results().entries) {
      const auto& measured = entry.measurement;
      if (const auto n = count_on(entry, "n");
          n && measured && measured->bytes_per_second >= 1 && measured->timing_mode != "net") {
        all.push_back(
            {&entry,
             layer,
             {*n, measured->bytes_per_second / 1e9},
             fmt::format("n = {}, {}, {}B/s", format_count(*n), format_time(measured->real_time),
                         format_rate(measured->bytes_per_second))});
      }
    }
  }
  const Palette palette(overlay);
  Gallery leading{.note =
                      "Throughput counts the least that must move: each input read once, and "
                      "each output written once."};
  std::vector<Block> folds;
  auto all_sweeps =
      group_by(all, [](const Plotted& point) { return workload_without(*point.entry, {"n"}); });
  // Beside sweeps, the tables say enough of single sizes.
  const auto is_one_size = [](const auto& sweep) { return count_sizes(sweep.second) == 1; };
  if (!std::ranges::all_of(all_sweeps, is_one_size)) {
    std::erase_if(all_sweeps, is_one_size);
  }
  // The charts with the most sizes say the most.
  std::ranges::stable_sort(all_sweeps, std::greater{},
                           [](const auto& sweep) { return count_sizes(sweep.second); });
  // Beside lines, bars would repeat the scorecard.
  const bool has_lines = !all_sweeps.empty() && is_line(all_sweeps.front().second);
  const auto family_of = [](const auto& sweep) { return sweep.second.front().entry->family; };
  for (auto& [family, sweeps] : group_by(all_sweeps, family_of)) {
    const bool leads = !has_lines || is_line(sweeps.front().second);
    Gallery more{.fold = leads ? fmt::format("{}: {} more", family, sweeps.size() - 1) : family,
                 .note = note_on_omitted(most_figures, sweeps.size())};
    sweeps.resize(std::min(sweeps.size(), most_figures));
    for (const auto& [workload, points] : sweeps) {
      std::string chart = draw_points(points, overlay, palette, ceilings_for(points, overlay),
                                      "n (items)", "throughput (GB/s)");
      (leads && workload == sweeps.front().first ? leading : more)
          .figures.push_back({workload, std::move(chart)});
    }
    if (!more.figures.empty()) {
      folds.emplace_back(std::move(more));
    }
  }
  if (!leading.figures.empty()) {
    folds.insert(folds.begin(), std::move(leading));
  }
  return folds;
}

}  // namespace cubscope
