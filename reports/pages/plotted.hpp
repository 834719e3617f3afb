#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/charts/charts.hpp"
#include "reports/pages/overlay.hpp"

// What the charts of a report's times have in common.

namespace cubscope {

// Past these a page grows slow, and a chart unreadable. The tables have everything.
constexpr std::size_t most_figures = 40;
constexpr std::size_t most_series = 40;

/// Nothing unless the entry has this axis, with a count that a logarithmic scale can show.
std::optional<double> count_on(const Entry& entry, std::string_view axis);

std::string workload_without(const Entry& entry, const std::vector<std::string>& axes);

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

/// An entry's place in a chart.
struct Plotted {
  const Entry* entry = nullptr;
  std::size_t layer = 0;
  Spot value;
  std::string tip;
};

using Plotteds = std::vector<Plotted>;

std::size_t count_sizes(const Plotteds& points);

/// A line through two sizes would make up all that lies between them, so it takes three.
inline bool is_line(const Plotteds& points) { return count_sizes(points) >= 3; }

/// As lines, or else as bars.
std::string draw_points(const Plotteds& points, const Overlay& overlay, const Palette& palette,
                        std::vector<Limit> limits, const char* x_title, const char* y_title);

std::string note_on_omitted(std::size_t drawn, std::size_t all);

}  // namespace cubscope
