#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/key_type.hpp"
#include "core/text.hpp"

namespace cubscope {

/// Why something cannot run; empty if it can.
using Objection = std::optional<std::string>;

/// One parameter of a family.
struct Axis {
  enum class Kind : std::uint8_t { choice, count, fraction };

  /// Counts above this are refused. No GPU holds that many items.
  static constexpr std::uint64_t max_count = std::uint64_t{1} << 48;

  /// One of `choices`, in lower case. The first is the default.
  static Axis choice(std::string name, std::vector<std::string> choices, std::string help);
  static Axis count(std::string name, std::uint64_t default_value, std::uint64_t min,
                    std::string help);
  /// A number from 0 to 1.
  static Axis fraction(std::string name, double default_value, std::string help);
  /// The axis `type`. The first is the default.
  static Axis types(const std::vector<KeyType>& types);
  /// The axis `dist`, with every distribution.
  static Axis distributions(std::string_view default_value = "uniform");

  /// The spelling of a typed value that names use: "2^10" gives "1024". Throws `UsageError` if it
  /// is not even of the axis's kind.
  [[nodiscard]] std::string canonical(std::string_view typed) const;
  [[nodiscard]] Objection objection_to(const std::string& canonical_value) const;

  std::string name;
  Kind kind = Kind::choice;
  std::string default_value;
  std::string help;
  std::vector<std::string> choices;
  std::uint64_t min = 0;
  bool takes_ranges = false;  ///< Such as "0..13", beside its choices.
  bool takes_counts = false;  ///< Such as "128", likewise.
};

/// The ends of "0..13", of which the first is not the larger.
std::optional<std::array<std::uint64_t, 2>> parse_range(std::string_view text);

/// The same, where "128" stands for "128..128".
std::optional<std::array<std::uint64_t, 2>> parse_count_or_range(std::string_view text);

template <>
struct EnumNames<Axis::Kind> {
  static constexpr std::array values{"choice", "count", "fraction"};
};

struct AxisSetting {
  std::string name;
  std::vector<std::string> values;
};

/// Splits "NAME=V1,V2", ignoring letter case and spaces. Throws `UsageError`.
AxisSetting parse_axis_setting(std::string_view text);

}  // namespace cubscope
