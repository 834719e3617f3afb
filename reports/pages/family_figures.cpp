#include "reports/pages/family_figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/model/ranking.hpp"
#include "reports/model/units.hpp"
#include "reports/pages/plotted.hpp"

// Draws the charts that families describe in their `FigureSpec`s.

namespace cubscope {
namespace {

constexpr std::size_t most_map_rows = 100;
constexpr std::size_t most_map_columns = 30;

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

Gallery choices(const Overlay& overlay, const FamilyFigure& figure) {
  const Palette palette(overlay);
  const std::string& axis = figure.spec.across;
  const auto rest_of = [&](const Entry* entry) { return workload_without(*entry, {axis}); };
  Gallery gallery{.note = figure.spec.note};
  for (const Layer& layer : overlay) {
    for (const auto& [rest, entries] : group_by(timed_in(layer, figure.family), rest_of)) {
      std::vector<Timed> ranked = rank(entries).fastest_first;
      if (ranked.size() < 2 || gallery.figures.size() == most_figures) {
        continue;
      }
      ranked.resize(std::min(ranked.size(), most_series));
      BarChart chart{"time (× the fastest)"};
      for (const auto [entry, measured] : ranked) {
        const auto value = std::ranges::find(entry->params, axis, &Parameter::axis);
        chart.bars.push_back(
            {concat(entry->variant, ' ', value != entry->params.end() ? value->value : ""),
             measured->real_time / ranked.front().measured->real_time,
             format_time(measured->real_time), palette.colour(*entry)});
      }
      gallery.figures.push_back({layer.qualify(rest), draw(chart)});
    }
  }
  return gallery;
}

}  // namespace

std::vector<Section> family_sections(const Overlay& overlay,
                                     const std::vector<FamilyFigure>& figures) {
  constexpr std::array by_kind{winner_maps, relative_times, choices};
  std::vector<Section> sections;
  const auto title_of = [](const FamilyFigure& figure) { return figure.spec.section; };
  for (const auto& [title, of_section] : group_by(figures, title_of)) {
    Gallery all;
    for (const FamilyFigure& figure : of_section) {
      Gallery more = by_kind.at(static_cast<std::size_t>(figure.spec.kind))(overlay, figure);
      std::ranges::move(more.figures, std::back_inserter(all.figures));
      all.note = more.note;
    }
    sections.push_back({title, unless_empty(std::move(all))});
  }
  return sections;
}

}  // namespace cubscope
