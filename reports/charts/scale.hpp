#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace cubscope {

struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

struct Tick {
  double value = 0;
  std::string label;
};

/// An axis. Its extent is not empty, and is positive if it is logarithmic.
struct Scale {
  std::string title;  ///< With the unit.
  Extent extent;
  bool is_logarithmic = false;
  std::vector<Tick> ticks;

  /// From 0 to 1.
  [[nodiscard]] double share(double value) const;
};

// Each covers `data`, which holds a value at least.
Scale linear_scale(std::string title, Extent data);
Scale decade_scale(std::string title, Extent data);
Scale power_of_two_scale(std::string title, Extent data);

/// "2^20" for a large power of two, and else the number.
std::string format_count(double count);

}  // namespace cubscope
