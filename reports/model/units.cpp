#include "reports/model/units.hpp"

#include <fmt/format.h>

#include <initializer_list>

namespace cubscope {
namespace {

/// Divides by `step` until the value is below 1000 or the units run out.
std::string scale(double value, double step, int significant_digits,
                  std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 1000 && unit + 1 != units.end(); ++unit) {
    value /= step;
  }
  const int whole_digits = 1 + static_cast<int>(value >= 10) + static_cast<int>(value >= 100);
  return fmt::format("{:.{}f} {}", value, significant_digits - whole_digits, *unit);
}

}  // namespace

std::string format_time(double microseconds) {
  return scale(microseconds, 1000, 4, {"us", "ms", "s"});
}

std::string time_if_any(std::optional<double> microseconds) {
  return microseconds ? format_time(*microseconds) : "";
}

std::string format_rate(double per_second) {
  return scale(per_second, 1000, 3, {"", "k", "M", "G", "T"});
}

std::string format_change(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

std::string format_share(std::optional<double> share) {
  return share ? fmt::format("{:.{}f}%", 100 * *share, *share < 0.0995 ? 1 : 0) : "";
}

std::string format_bytes(double bytes) {
  return bytes < 1000 ? fmt::format("{:.0f} B", bytes)
                      : scale(bytes, 1024, 3, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
}

}  // namespace cubscope
