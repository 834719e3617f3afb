#include "reports/charts/scale.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

// Chooses the extent and the ticks of an axis.

namespace cubscope {
namespace {

constexpr int most_ticks = 8;

/// Ticks at whole powers of `base`, and ends at the nearest of those outside the data.
Scale logarithmic_scale(std::string title, Extent data, double base, auto label) {
  constexpr double rounding = 1e-9;
  const int first = static_cast<int>(std::floor((std::log(data.low) / std::log(base)) + rounding));
  const int last = std::max(
      static_cast<int>(std::ceil((std::log(data.high) / std::log(base)) - rounding)), first + 1);
  Scale scale{std::move(title), {std::pow(base, first), std::pow(base, last)}, true};
  for (int power = first; power <= last; power += (last - first + most_ticks - 1) / most_ticks) {
    scale.ticks.push_back({std::pow(base, power), label(std::pow(base, power))});
  }
  return scale;
}

}  // namespace

double Scale::share(double value) const {
  const auto place = [&](double of) { return is_logarithmic ? std::log(of) : of; };
  const double inside = std::clamp(value, extent.low, extent.high);
  return (place(inside) - place(extent.low)) / (place(extent.high) - place(extent.low));
}

Scale linear_scale(std::string title, Extent data) {
  const double span = std::max({data.high - data.low, std::abs(data.high) * 1e-3, 1e-12});
  double step = std::pow(10, std::floor(std::log10(span / most_ticks)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    step *= span / step > most_ticks ? factor : 1;
  }
  const double first = std::floor(data.low / step);
  const int steps = std::max(static_cast<int>(std::ceil(data.high / step) - first), 1);
  Scale scale{std::move(title), {first * step, (first + steps) * step}};
  for (int i = 0; i <= steps; ++i) {
    scale.ticks.push_back({(first + i) * step, fmt::format("{:g}", (first + i) * step)});
  }
  return scale;
}

Scale decade_scale(std::string title, Extent data) {
  const auto label = [](double value) { return fmt::format("{:g}", value); };
  Scale scale = logarithmic_scale(std::move(title), data, 10, label);
  if (data.high > 200 * data.low) {
    return scale;
  }
  // A few decades have room for 2 and 5 as well.
  std::vector<Tick> ticks;
  for (const Tick& decade : scale.ticks) {
    for (const double value : {decade.value, 2 * decade.value, 5 * decade.value}) {
      if (value <= data.low) {
        ticks.clear();
      }
      if (ticks.size() < 2 || ticks.back().value < data.high) {
        ticks.push_back({value, label(value)});
      }
    }
  }
  scale.extent = {ticks.front().value, ticks.back().value};
  scale.ticks = std::move(ticks);
  return scale;
}

Scale power_of_two_scale(std::string title, Extent data) {
  return logarithmic_scale(std::move(title), data, 2, format_count);
}

std::string format_count(double count) {
  int exponent = 0;
  if (count < 4096 || std::frexp(count, &exponent) != 0.5) {
    return fmt::format("{:.15g}", count);
  }
  return fmt::format("2^{}", exponent - 1);
}

}  // namespace cubscope
