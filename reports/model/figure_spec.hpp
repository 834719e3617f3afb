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
  };

  Kind kind = Kind::winners;
  std::string section;
  std::string note;               ///< How to read the charts.
  std::string across;             ///< An axis of counts.
  std::vector<std::string> down;  ///< More of those.
  std::string reference;          ///< A variant.
  std::string x_title;
  std::string y_title;
};

struct FamilyFigure {
  std::string family;
  FigureSpec spec;
};

}  // namespace cubscope
