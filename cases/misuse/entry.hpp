#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <source_location>
#include <vector>

#include "cases/misuse/lab/lab.hpp"
#include "validators/calls/settings.hpp"
#include "validators/hash.hpp"

// All that a file of the catalogue needs. The files are compiled in batches, so each has a
// namespace of its own.

namespace cubscope::misuse {

/// A mistake. A static one adds itself to the catalogue.
class Entry {
 public:
  struct Description {
    const char* name = "";
    Rule rule = Rule::value;
    const char* symptom = "";
    const char* cause = "";
    const char* fix = "";
    Level level = Level::data;  ///< `args` for races, which the checker's waits would hide.
    std::function<void(Lab&)> wrong;
    std::function<void(Lab&)> fixed;
    std::optional<Investigation> investigation;
    std::function<void(Lab&, std::size_t row, std::size_t column)> cell;
  };

  explicit Entry(Description description,
                 std::source_location place = std::source_location::current());
};

}  // namespace cubscope::misuse
