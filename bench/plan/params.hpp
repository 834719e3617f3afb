#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/data/distribution.hpp"
#include "core/key_type.hpp"
#include "core/text.hpp"
#include "reports/model/parameter.hpp"

namespace cubscope {

/// Marks a workload from `run --input`, in any family.
inline Parameter given_keys_parameter() { return {"dist", "file"}; }

/// Marks the segments of a captured call.
inline Parameter given_segments_parameter() { return {"segments", "file"}; }

/// One workload: a value for each of its family's axes, in their order.
struct Params {
  std::vector<Parameter> values;

  /// For what only a captured call may have, beside its family's axes.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
    const auto found = std::ranges::find(values, name, &Parameter::axis);
    return found == values.end() ? std::nullopt : std::optional<std::string_view>(found->value);
  }

  [[nodiscard]] const std::string& text(std::string_view axis) const {
    for (const Parameter& parameter : values) {
      if (parameter.axis == axis) {
        return parameter.value;
      }
    }
    throw std::logic_error(concat("the family has no axis '", axis, "'"));
  }

  [[nodiscard]] std::size_t count(std::string_view axis) const { return std::stoull(text(axis)); }
  /// A fraction, or a count for arithmetic that might overflow.
  [[nodiscard]] double number(std::string_view axis) const { return std::stod(text(axis)); }

  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view axis) const {
    if (const std::optional<Enum> value = from_name<Enum>(text(axis))) {
      return *value;
    }
    throw std::logic_error(concat("axis '", axis, "' has the unknown value ", text(axis)));
  }

  [[nodiscard]] KeyType type() const { return choice<KeyType>("type"); }
  /// The user's keys replace only the first input, so beside them any other is uniform.
  [[nodiscard]] Distribution distribution() const {
    return has_given_keys() ? Distribution::uniform : choice<Distribution>("dist");
  }

  [[nodiscard]] bool has_given_keys() const {
    return std::ranges::count(values, given_keys_parameter()) != 0;
  }
};

}  // namespace cubscope
