#include "reports/charts/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reports/document/escape.hpp"

// Lays out each kind of chart, with its axes and legend, in the shapes of `Svg`.

namespace cubscope {
namespace {

double pixels_of(const std::string& text) {
  return Svg::character_width * static_cast<double>(width_of(text));
}

/// The area inside a chart's axes.
struct Plot {
  Extent x;
  Extent y;  ///< `low` is the top.

  [[nodiscard]] double across(const Scale& scale, double value) const {
    return std::lerp(x.low, x.high, scale.share(value));
  }
  [[nodiscard]] double up(const Scale& scale, double value) const {
    return std::lerp(y.high, y.low, scale.share(value));
  }
};

void draw_x_axis(Svg& svg, const Plot& plot, const Scale& scale) {
  for (const Tick& tick : scale.ticks) {
    const double x = plot.across(scale, tick.value);
    svg.line({x, plot.y.low}, {x, plot.y.high + 3}, "grid");
    svg.text({x, plot.y.high + 12}, tick.label, Anchor::middle, "quiet");
  }
  svg.text({std::midpoint(plot.x.low, plot.x.high), plot.y.high + 29}, scale.title, Anchor::middle);
}

void draw_y_axis(Svg& svg, const Plot& plot, const Scale& scale) {
  for (const Tick& tick : scale.ticks) {
    const double y = plot.up(scale, tick.value);
    svg.line({plot.x.low - 3, y}, {plot.x.high, y}, "grid");
    svg.text({plot.x.low - 6, y}, tick.label, Anchor::end, "quiet");
  }
  svg.upright_text({8, std::midpoint(plot.y.low, plot.y.high)}, scale.title);
}

std::string line_classes(const Series& series) {
  return fmt::format("line {} d{}", Svg::colour(series.colour), series.dashes % 4);
}

std::string limit_classes(const Limit& limit) {
  return fmt::format("line quiet d{}", limit.dashes % 4);
}

void draw_marker(Svg& svg, Spot centre, const Series& series) {
  svg.marker(centre, series.colour,
             (series.dashes == 0 ? "mark " : "hollow ") + Svg::colour(series.colour));
}

void draw_series(Svg& svg, const Plot& plot, const LineChart& chart, const Series& series) {
  const auto spot_of = [&](const Datum& datum) {
    return Spot{plot.across(chart.x, datum.value.x), plot.up(chart.y, datum.value.y)};
  };
  std::string steps;
  for (const Datum& datum : series.data) {
    const Spot spot = spot_of(datum);
    steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', spot.x, spot.y);
  }
  svg.path(steps, line_classes(series));
  for (const Datum& datum : series.data) {
    if (!datum.tip.empty()) {
      svg.begin_tip(datum.tip);
      draw_marker(svg, spot_of(datum), series);
      svg.end_tip();
    }
  }
}

void draw_mark(Svg& svg, Spot centre, std::size_t index) {
  svg.marker(centre, index, "hollow " + Svg::colour(6));
}

double end_of(const Bar& bar) {
  double end = bar.value;
  for (const std::optional<double> mark : bar.marks) {
    end = std::max(end, mark.value_or(0));
  }
  return end;
}

/// Returns the height of the chart with its legend.
double draw_legend(Svg& svg, const LineChart& chart, Spot corner, double right) {
  constexpr double key_width = 26;
  constexpr double row_height = 17;
  Spot next = corner;
  const auto add = [&](const std::string& label, const std::string& classes) {
    const std::string words = shortened(label, 72);
    const double width = key_width + 4 + pixels_of(words);
    if (next.x > corner.x && next.x + width > right) {
      next = {corner.x, next.y + row_height};
    }
    const Spot key = std::exchange(next, {next.x + width + 16, next.y});
    svg.line(key, {key.x + key_width, key.y}, classes);
    svg.text({key.x + key_width + 4, key.y}, words, Anchor::start);
    return Spot{key.x + (key_width / 2), key.y};
  };
  for (const Series& series : chart.series) {
    const Spot key = add(series.label, line_classes(series));
    if (!series.data.empty() && !series.data.front().tip.empty()) {
      draw_marker(svg, key, series);
    }
  }
  for (const Limit& limit : chart.limits) {
    add(limit.label, limit_classes(limit));
  }
  return next.y + (row_height / 2);
}

}  // namespace

std::string draw(const LineChart& chart) {
  constexpr double width = 520;
  const Plot plot{{64, width - 34}, {10, 230}};
  Svg svg;
  draw_x_axis(svg, plot, chart.x);
  draw_y_axis(svg, plot, chart.y);
  for (const Limit& limit : chart.limits) {
    const double y = plot.up(chart.y, limit.value);
    svg.line({plot.x.low, y}, {plot.x.high, y}, limit_classes(limit));
  }
  for (const Series& series : chart.series) {
    draw_series(svg, plot, chart, series);
  }
  const double height = draw_legend(svg, chart, {4, plot.y.high + 50}, width);
  return svg.finish({width, height}, fmt::format("{} against {}", chart.y.title, chart.x.title));
}

std::string draw(const MapChart& chart) {
  constexpr std::size_t longest = 28;
  constexpr double top = 22;
  const auto room_for = [&](const std::string& text) {
    return pixels_of(shortened(text, longest)) + 14;
  };
  double left = 0;
  Spot size{70, 26};
  for (const std::string& row : chart.rows) {
    left = std::max(left, room_for(row));
  }
  for (const std::string& column : chart.columns) {
    size.x = std::max(size.x, room_for(column));
  }
  for (const auto& [place, cell] : chart.cells) {
    size = {std::max({size.x, room_for(cell.text), room_for(cell.detail)}),
            cell.detail.empty() ? size.y : 36};
  }
  const auto corner_of = [&](std::size_t row, std::size_t column) {
    return Spot{left + (size.x * static_cast<double>(column)),
                top + (size.y * static_cast<double>(row))};
  };
  const Spot far_corner = corner_of(chart.rows.size(), chart.columns.size());

  Svg svg;
  for (std::size_t i = 0; i < chart.rows.size(); ++i) {
    const double y = corner_of(i, 0).y;
    svg.line({0, y}, {far_corner.x, y}, "grid");
    svg.text({left - 8, y + (size.y / 2)}, shortened(chart.rows[i], longest), Anchor::end);
  }
  for (std::size_t i = 0; i < chart.columns.size(); ++i) {
    svg.text({corner_of(0, i).x + (size.x / 2), top / 2}, shortened(chart.columns[i], longest),
             Anchor::middle);
  }
  for (const auto& [place, cell] : chart.cells) {
    const Spot corner = corner_of(place.first, place.second);
    const Spot centre{corner.x + (size.x / 2), corner.y + (size.y / 2)};
    svg.begin_tip(cell.tip);
    svg.box({corner.x + 1, corner.y + 1}, {size.x - 2, size.y - 2},
            "area " + Svg::colour(cell.colour));
    svg.text({centre.x, centre.y - (cell.detail.empty() ? 0 : 7)}, shortened(cell.text, longest),
             Anchor::middle);
    svg.text({centre.x, centre.y + 7}, shortened(cell.detail, longest), Anchor::middle);
    svg.end_tip();
  }
  return svg.finish({std::max(far_corner.x, 300.0), far_corner.y}, chart.description);
}

std::string draw(const BarChart& chart) {
  constexpr std::size_t longest = 72;
  const double row_height = chart.bars.size() > 20 ? 16 : 20;
  Extent values{0, chart.reach};
  double labels_width = 0;
  double figures_width = 0;
  for (const Bar& bar : chart.bars) {
    values.include(end_of(bar));
    labels_width = std::max(labels_width, pixels_of(shortened(bar.label, longest)));
    figures_width = std::max(figures_width, pixels_of(bar.figure));
  }
  const double left = labels_width + figures_width + 10;
  const Scale scale = linear_scale(chart.title, values);
  const Plot plot{{left, left + (chart.marks.empty() ? 240 : 720)},
                  {4, 4 + (row_height * static_cast<double>(chart.bars.size()))}};

  Svg svg;
  draw_x_axis(svg, plot, scale);
  const double zero = plot.across(scale, 0);
  double top = plot.y.low;
  double right = plot.x.high + 16;
  for (const Bar& bar : chart.bars) {
    const double end = std::max(plot.across(scale, bar.value), zero);
    svg.begin_tip(bar.tip.empty() ? bar.label : bar.tip);
    svg.text({0, top + (row_height / 2)}, shortened(bar.label, longest), Anchor::start);
    if (!bar.figure.empty()) {
      svg.text({zero - 7, top + (row_height / 2)}, bar.figure, Anchor::end);
    }
    if (bar.is_limit) {
      svg.line({zero, top + (row_height / 2)}, {end, top + (row_height / 2)}, limit_classes({}));
    } else {
      svg.box({zero, top + 3}, {end - zero, row_height - 6}, "mark " + Svg::colour(bar.colour));
    }
    for (std::size_t i = 0; i < bar.marks.size(); ++i) {
      if (const std::optional<double> mark = bar.marks[i]) {
        draw_mark(svg, {plot.across(scale, *mark), top + (row_height / 2)}, i);
      }
    }
    const double after = std::max(plot.across(scale, end_of(bar)), zero) + 7;
    svg.text({after, top + (row_height / 2)}, bar.text, Anchor::start);
    right = std::max(right, after + pixels_of(bar.text) + 4);
    svg.end_tip();
    top += row_height;
  }
  Spot key{zero + 5, plot.y.high + 46};
  for (std::size_t i = 0; i < chart.marks.size(); ++i) {
    draw_mark(svg, key, i);
    svg.text({key.x + 9, key.y}, chart.marks[i], Anchor::start);
    key.x += pixels_of(chart.marks[i]) + 24;
  }
  return svg.finish({right, key.y + (chart.marks.empty() ? -8 : 9)}, chart.title);
}

std::string draw(const std::vector<ChangeBar>& bars) {
  // In logarithms, so that one time that grew tenfold leaves the others visible.
  Extent changes{0, 0};
  for (const ChangeBar& bar : bars) {
    changes.include(std::log(bar.ratio));
  }
  const Plot plot{{0, 1000}, {2, 46}};
  const auto y_of = [&](double change) {
    return std::lerp(plot.y.high, plot.y.low,
                     (change - changes.low) / std::max(changes.high - changes.low, 1e-3));
  };
  Svg svg;
  svg.line({0, y_of(0)}, {plot.x.high, y_of(0)}, "grid");
  const double step = plot.x.high / static_cast<double>(bars.size());
  double x = 0;
  for (const ChangeBar& bar : bars) {
    const double end = y_of(std::log(bar.ratio));
    svg.begin_tip(bar.tip);
    svg.box({x, std::min(end, y_of(0))}, {0.8 * step, std::max(std::abs(end - y_of(0)), 1.0)},
            "mark " + Svg::colour(bar.colour));
    svg.end_tip();
    x += step;
  }
  return svg.finish_stretched({plot.x.high, plot.y.high + 2}, "each change in time");
}

std::string draw(const std::vector<IntervalRow>& rows) {
  constexpr std::size_t longest = 104;
  constexpr double row_height = 17;
  Extent changes{-3, 3};
  double left = 0;
  for (const IntervalRow& row : rows) {
    // A wide interval runs off the edge rather than squash the rest.
    changes.include(std::max(1.4 * row.change, -100.0));
    left = std::max(left, pixels_of(shortened(row.label, longest)));
  }
  const Scale scale = linear_scale("change in time (%), with the tolerance shaded", changes);
  const Plot plot{{left + 20, left + 440},
                  {4, 4 + (row_height * static_cast<double>(rows.size()))}};

  Svg svg;
  draw_x_axis(svg, plot, scale);
  double top = plot.y.low;
  for (const IntervalRow& row : rows) {
    const double y = top + (row_height / 2);
    const double least = plot.across(scale, -row.tolerance);
    svg.begin_tip(row.tip);
    svg.text({0, y}, shortened(row.label, longest), Anchor::start);
    svg.box({least, top}, {plot.across(scale, row.tolerance) - least, row_height}, "area quiet");
    if (row.interval) {
      svg.line({plot.across(scale, row.interval->low), y},
               {plot.across(scale, row.interval->high), y}, "line " + Svg::colour(row.colour));
    }
    svg.marker({plot.across(scale, row.change), y}, row.colour, "mark " + Svg::colour(row.colour));
    svg.end_tip();
    top += row_height;
  }
  return svg.finish({plot.x.high + 20, plot.y.high + 38}, scale.title);
}

}  // namespace cubscope
