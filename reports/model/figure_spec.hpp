#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cubscope {

/// A section of charts that a family adds to a report.
struct FigureSpec {
  enum class Kind : std::uint8_t {
    winners,        ///< A map of the fastest variant, by `down` and `across`.
    relative_time,  ///< Each variant's time over that of `reference`, against `across`.
    choices,        ///< A bar for each variant with each value of `across`, by time.
  };

  Kind kind = Kind::winners;
  std::string section;
  std::string note;               ///< How to read the charts.
  std::string across;             ///< An axis; of counts, but for `choices`.
  std::vector<std::string> down;  ///< More axes of counts.
  std::string reference;          ///< A variant.
  std::string x_title;
  std::string y_title;
};

struct FamilyFigure {
  std::string family;
  FigureSpec spec;
};

}  // namespace cubscope
