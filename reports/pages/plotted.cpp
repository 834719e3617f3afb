#include "reports/pages/plotted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>

#include "reports/model/ranking.hpp"

// Turns the entries of several runs into one chart's lines or bars.

namespace cubscope {
namespace {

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

BarChart bars_of(Plotteds points, const Overlay& overlay, const Palette& palette,
                 const std::vector<Limit>& limits, const char* title) {
  std::ranges::stable_sort(points, std::greater{},
                           [](const Plotted& one) { return std::pair(one.value.x, one.value.y); });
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

}  // namespace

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

std::size_t count_sizes(const Plotteds& points) {
  std::set<double> sizes;
  for (const Plotted& point : points) {
    sizes.insert(point.value.x);
  }
  return sizes.size();
}

std::string draw_points(const Plotteds& points, const Overlay& overlay, const Palette& palette,
                        std::vector<Limit> limits, const char* x_title, const char* y_title) {
  return !is_line(points)
             ? draw(bars_of(points, overlay, palette, limits, y_title))
             : draw(chart_of(points, overlay, palette, std::move(limits), x_title, y_title));
}

std::string note_on_omitted(std::size_t drawn, std::size_t all) {
  return drawn < all ? fmt::format("{} of {} are drawn; the tables have the rest.", drawn, all)
                     : "";
}

}  // namespace cubscope
