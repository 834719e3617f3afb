#include "reports/pages/speed_figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <map>
#include <set>

#include "reports/charts/charts.hpp"
#include "reports/model/ranking.hpp"
#include "reports/model/units.hpp"

namespace cubscope {
namespace {

// Past these a page grows slow, and a chart unreadable. The tables have everything.
constexpr std::size_t most_figures = 40;
constexpr std::size_t most_series = 40;
constexpr std::size_t most_map_rows = 100;
constexpr std::size_t most_map_columns = 30;

/// Nothing unless the entry has this axis, with a count that a logarithmic scale can show.
std::optional<double> count_on(const Entry& entry, std::string_view axis) {
  const auto found = std::ranges::find(entry.params, axis, &Parameter::axis);
  if (found == entry.params.end()) {
    return std::nullopt;
  }
  std::uint64_t count = 0;
  const char* end = std::to_address(found->value.end());
  const bool is_count = std::from_chars(found->value.data(), end, count).ptr == end && count > 0;
  return is_count ? std::optional(static_cast<double>(count)) : std::nullopt;
}

std::string workload_without(const Entry& entry, const std::vector<std::string>& axes) {
  std::vector<Parameter> rest = entry.params;
  std::erase_if(rest,
                [&](const Parameter& one) { return std::ranges::count(axes, one.axis) != 0; });
  return entry.family + ' ' + workload_name(rest);
}

/// Gives a variant one colour in all of its family's charts.
class Palette {
 public:
  explicit Palette(const Overlay& overlay) {
    for (const Layer& layer : overlay) {
      for (const Entry& entry : layer.results().entries) {
        auto& colours = families_[entry.family];
        colours.emplace(entry.variant, colours.size());
      }
    }
  }

  [[nodiscard]] std::size_t colour(const Entry& entry) const {
    return families_.at(entry.family).at(entry.variant);
  }

 private:
  std::map<std::string, std::map<std::string, std::size_t>> families_;
};

/// An entry's place in a line chart.
struct Plotted {
  const Entry* entry = nullptr;
  std::size_t layer = 0;
  Spot value;
  std::string tip;
};

using Plotteds = std::vector<Plotted>;

LineChart chart_of(Plotteds points, const Overlay& overlay, const Palette& palette,
                   std::vector<Limit> limits, const char* x_title, const char* y_title) {
  std::ranges::stable_sort(points, {}, [&](const Plotted& point) {
    return std::tuple(palette.colour(*point.entry), point.layer, point.value.x);
  });
  Extent x;
  Extent y;
  for (const Limit& limit : limits) {
    y.include(limit.value);
  }
  LineChart chart{.limits = std::move(limits)};
  const auto series_of = [](const Plotted& point) {
    return concat(point.layer, ' ', point.entry->variant);
  };
  for (const auto& [key, group] : group_by(points, series_of)) {
    const Plotted& first = group.front();
    Series series{overlay[first.layer].qualify(first.entry->variant), palette.colour(*first.entry),
                  first.layer};
    for (const Plotted& point : group) {
      series.data.push_back({point.value, series.label + ": " + point.tip});
      x.include(point.value.x);
      y.include(point.value.y);
    }
    chart.series.push_back(std::move(series));
  }
  chart.series.resize(std::min(chart.series.size(), most_series));
  chart.x = power_of_two_scale(x_title, x);
  chart.y = decade_scale(y_title, y);
  return chart;
}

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

std::size_t count_sizes(const Plotteds& points) {
  std::set<double> sizes;
  for (const Plotted& point : points) {
    sizes.insert(point.value.x);
  }
  return sizes.size();
}

BarChart bars_of(Plotteds points, const Overlay& overlay, const Palette& palette,
                 const std::vector<Limit>& limits, const char* title) {
  std::ranges::stable_sort(points, std::greater{}, [](const Plotted& one) { return one.value.y; });
  points.resize(std::min(points.size(), most_series));
  BarChart chart{title};
  for (const Limit& limit : limits) {
    chart.bars.push_back({.label = limit.label, .value = limit.value, .is_limit = true});
  }
  for (const Plotted& point : points) {
    chart.bars.push_back({overlay[point.layer].qualify(point.entry->variant), point.value.y,
                          point.tip, palette.colour(*point.entry)});
  }
  return chart;
}

/// Lines over several sizes, and bars for one.
std::string draw_points(const Plotteds& points, const Overlay& overlay, const Palette& palette,
                        std::vector<Limit> limits, const char* x_title, const char* y_title) {
  return count_sizes(points) == 1
             ? draw(bars_of(points, overlay, palette, limits, y_title))
             : draw(chart_of(points, overlay, palette, std::move(limits), x_title, y_title));
}

std::string note_on_omitted(std::size_t drawn, std::size_t all) {
  return drawn < all ? fmt::format("{} of {} are drawn; the tables have the rest.", drawn, all)
                     : "";
}

/// Numbers each key by its place in the order, and drops those past `most`.
template <class Key>
void number_in_order(std::map<Key, std::size_t>& places, std::size_t most) {
  while (places.size() > most) {
    places.erase(std::prev(places.end()));
  }
  std::size_t next = 0;
  for (auto& [key, place] : places) {
    place = next++;
  }
}

MapCell winner_of(const Ranking& ranking, const Palette& palette) {
  const auto [entry, measured] = ranking.fastest_first.front();
  MapCell cell{entry->variant, format_time(measured->real_time), {}, palette.colour(*entry)};
  for (const std::vector<Timed>& list : {ranking.fastest_first, ranking.floors}) {
    for (const Timed& timed : list) {
      cell.tip += fmt::format("{}{} {}", cell.tip.empty() ? "" : ", ", timed.entry->variant,
                              format_time(timed.measured->real_time));
    }
  }
  if (!ranking.floors.empty()) {
    cell.text +=
        fmt::format(" {:.2f}×", measured->real_time / ranking.floors.front().measured->real_time);
  }
  return cell;
}

MapChart winner_map(const Entries& entries, const FigureSpec& spec, const Palette& palette) {
  using Shape = std::vector<double>;
  std::map<std::pair<Shape, double>, Entries> workloads;
  std::map<Shape, std::size_t> rows;
  std::map<double, std::size_t> columns;
  for (const Entry* entry : entries) {
    Shape shape(spec.down.size());
    std::ranges::transform(spec.down, shape.begin(), [&](const std::string& axis) {
      return count_on(*entry, axis).value_or(0);
    });
    const double column = count_on(*entry, spec.across).value_or(0);
    workloads[{shape, column}].push_back(entry);
    rows[shape] = columns[column] = 0;
  }
  number_in_order(rows, most_map_rows);
  number_in_order(columns, most_map_columns);
  MapChart map{
      fmt::format("The fastest variant by {} and {}", fmt::join(spec.down, ", "), spec.across)};
  for (const auto& [shape, place] : rows) {
    std::vector<std::string> counts(shape.size());
    std::ranges::transform(shape, counts.begin(), format_count);
    map.rows.push_back(fmt::to_string(fmt::join(counts, " × ")));
  }
  for (const auto& [column, place] : columns) {
    map.columns.push_back(concat(spec.across, " = ", format_count(column)));
  }
  for (const auto& [key, workload] : workloads) {
    const Ranking ranking = rank(workload);
    if (!ranking.fastest_first.empty() && rows.contains(key.first) &&
        columns.contains(key.second)) {
      map.cells[{rows.at(key.first), columns.at(key.second)}] = winner_of(ranking, palette);
    }
  }
  return map;
}

Entries timed_in(const Layer& layer, std::string_view family) {
  Entries entries = all_entries(layer.results());
  std::erase_if(entries,
                [&](const Entry* entry) { return entry->family != family || !entry->measurement; });
  return entries;
}

/// Of one workload. Nothing where the reference has no time.
void add_ratios(Plotteds& points, const Entries& workload, const FigureSpec& spec,
                std::size_t layer) {
  const std::vector<Timed> variants = rank(workload).fastest_first;
  const auto reference = std::ranges::find(variants, spec.reference,
                                           [](const Timed& timed) { return timed.entry->variant; });
  const std::optional<double> x = count_on(*workload.front(), spec.across);
  if (reference == variants.end() || !x) {
    return;
  }
  for (const auto [entry, measured] : variants) {
    const double ratio = measured->real_time / reference->measured->real_time;
    points.push_back({entry,
                      layer,
                      {*x, ratio},
                      fmt::format("{:.2f}×, {} at {} = {}", ratio, format_time(measured->real_time),
                                  spec.across, format_count(*x))});
  }
}

Gallery winner_maps(const Overlay& overlay, const FamilyFigure& figure) {
  const Palette palette(overlay);
  std::vector<std::string> axes = figure.spec.down;
  axes.push_back(figure.spec.across);
  const auto kind_of = [&](const Entry* entry) { return workload_without(*entry, axes); };
  Gallery gallery;
  std::size_t maps = 0;
  for (const Layer& layer : overlay) {
    for (const auto& [kind, entries] : group_by(timed_in(layer, figure.family), kind_of)) {
      if (++maps <= most_figures) {
        gallery.figures.push_back(
            {layer.qualify(kind), draw(winner_map(entries, figure.spec, palette))});
      }
    }
  }
  gallery.note = concat(figure.spec.note, ' ', note_on_omitted(most_figures, maps));
  return gallery;
}

Gallery relative_times(const Overlay& overlay, const FamilyFigure& figure) {
  const FigureSpec& spec = figure.spec;
  Plotteds all;
  for (std::size_t layer = 0; layer < overlay.size(); ++layer) {
    const auto workload_of = [](const Entry* entry) { return workload_name(entry->params); };
    for (const auto& [name, workload] :
         group_by(timed_in(overlay[layer], figure.family), workload_of)) {
      add_ratios(all, workload, spec, layer);
    }
  }
  const Palette palette(overlay);
  Gallery gallery{.note = spec.note};
  const auto sweep_of = [&](const Plotted& point) {
    return workload_without(*point.entry, {spec.across});
  };
  for (const auto& [sweep, points] : group_by(all, sweep_of)) {
    gallery.figures.push_back({sweep, draw_points(points, overlay, palette, {},
                                                  spec.x_title.c_str(), spec.y_title.c_str())});
  }
  return gallery;
}

}  // namespace

std::vector<Block> throughput_figures(const Overlay& overlay) {
  Plotteds all;
  for (std::size_t layer = 0; layer < overlay.size(); ++layer) {
    for (const Entry& entry : overlay[layer].results().entries) {
      const auto& measured = entry.measurement;
      if (const auto n = count_on(entry, "n"); n && measured && measured->bytes_per_second >= 1) {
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
  const auto family_of = [](const auto& sweep) { return sweep.second.front().entry->family; };
  for (auto& [family, sweeps] : group_by(all_sweeps, family_of)) {
    Gallery more{.fold = fmt::format("{}: {} more", family, sweeps.size() - 1),
                 .note = note_on_omitted(most_figures, sweeps.size())};
    sweeps.resize(std::min(sweeps.size(), most_figures));
    for (const auto& [workload, points] : sweeps) {
      std::string chart = draw_points(points, overlay, palette, ceilings_for(points, overlay),
                                      "n (items)", "throughput (GB/s)");
      (workload == sweeps.front().first ? leading : more)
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

std::vector<Block> family_figures(const Overlay& overlay, const FamilyFigure& figure) {
  return unless_empty(figure.spec.kind == FigureSpec::Kind::winners
                          ? winner_maps(overlay, figure)
                          : relative_times(overlay, figure));
}

}  // namespace cubscope
