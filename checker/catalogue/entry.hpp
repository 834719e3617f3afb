#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "checker/catalogue/driver/fixture.hpp"
#include "checker/runtime/settings.hpp"
#include "core/hash.hpp"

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
    std::string cause;
    const char* fix = "";
    Level level = Level::data;  ///< `args` for races, which the checker's waits would hide.
    std::function<void(Fixture&)> wrong;
    std::function<void(Fixture&)> fixed;
    std::optional<Investigation> investigation;
    std::function<void(Fixture&, std::size_t row, std::size_t column)> variation;
  };

  explicit Entry(Description description,
                 std::source_location place = std::source_location::current());
};

}  // namespace cubscope::misuse
