#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/charts/scale.hpp"
#include "reports/charts/svg.hpp"

// The kinds of chart. Each function returns inline SVG.

namespace cubscope {

struct Datum {
  Spot value;
  std::string tip;  ///< A datum without one gets no marker.
};

struct Series {
  std::string label;
  std::size_t colour = 0;  ///< Also chooses the marker.
  std::size_t dashes = 0;  ///< 0 is a solid line.
  std::vector<Datum> data;
};

/// A level to hold the series against.
struct Limit {
  double value = 0;
  std::string label;
  std::size_t dashes = 0;
};

struct LineChart {
  Scale x;
  Scale y;
  std::vector<Series> series;
  std::vector<Limit> limits;
};

std::string draw(const LineChart& chart);

struct MapCell {
  std::string text;
  std::string detail;  ///< A second line.
  std::string tip;
  std::size_t colour = 0;
};

struct MapChart {
  std::string description;
  std::vector<std::string> rows;
  std::vector<std::string> columns;
  std::map<std::pair<std::size_t, std::size_t>, MapCell> cells;  ///< By row and column.
};

std::string draw(const MapChart& chart);

struct Bar {
  std::string label;
  double value = 0;  ///< Not below 0.
  std::string text;  ///< At its end.
  std::size_t colour = 0;
  bool is_limit = false;  ///< Drawn as a line, for the others to be held against.
  std::string tip;        ///< In place of the label.
  std::vector<std::optional<double>> marks;  ///< A value for each of the chart's.
  /// Before its start. At its end, a number would be read as that of the last mark.
  std::string figure;
};

struct BarChart {
  std::string title;  ///< Of the axis, with the unit.
  std::vector<Bar> bars;
  std::vector<std::string> marks;  ///< What else is shown on each bar.
  double reach = 0;                ///< The axis goes this far at least.
};

std::string draw(const BarChart& chart);

struct ChangeBar {
  double ratio = 1;
  std::string tip;
  std::size_t colour = 0;
};

/// A strip of thin bars, as wide as the page. `bars` is not empty.
std::string draw(const std::vector<ChangeBar>& bars);

/// Changes are in per cent.
struct IntervalRow {
  std::string label;
  std::string tip;
  double change = 0;
  std::optional<Extent> interval;
  double tolerance = 0;
  std::size_t colour = 0;
};

/// `rows` is not empty.
std::string draw(const std::vector<IntervalRow>& rows);

}  // namespace cubscope
