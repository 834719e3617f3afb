#include "bench/plan/axis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <utility>

#include "bench/data/distribution.hpp"
#include "core/usage_error.hpp"

// Parses the values typed for an axis, and gives each one spelling.

namespace cubscope {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

/// "1048576", "2^20", "2^20+1" or "2^20-1"
std::optional<std::uint64_t> parse_count(std::string_view text) {
  if (!text.starts_with("2^")) {
    return parse_whole_text<std::uint64_t>(text);
  }
  const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
  const auto exponent = parse_whole_text<unsigned>(text.substr(2, sign - 2));
  const auto offset =
      parse_whole_text<std::uint32_t>(sign == text.size() ? "0" : text.substr(sign + 1));
  if (!exponent || *exponent > 62 || !offset) {
    return std::nullopt;
  }
  const std::uint64_t power = std::uint64_t{1} << *exponent;
  // A negative result wraps round to a count that is refused as too large.
  return text.substr(sign).starts_with('-') ? power - *offset : power + *offset;
}

}  // namespace

std::optional<std::array<std::uint64_t, 2>> parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    return std::nullopt;
  }
  const auto first = parse_count(text.substr(0, dots));
  const auto last = parse_count(text.substr(dots + 2));
  return first && last && *first <= *last ? std::optional(std::array{*first, *last}) : std::nullopt;
}

std::optional<std::array<std::uint64_t, 2>> parse_count_or_range(std::string_view text) {
  const auto count = parse_count(text);
  const auto range = count ? std::optional(std::array{*count, *count}) : parse_range(text);
  return range && range->back() <= Axis::max_count ? range : std::nullopt;
}

Axis Axis::choice(std::string name, std::vector<std::string> choices, std::string help) {
  return {std::move(name), Kind::choice, choices.at(0), std::move(help), std::move(choices)};
}

Axis Axis::count(std::string name, std::uint64_t default_value, std::uint64_t min,
                 std::string help) {
  return {std::move(name), Kind::count, std::to_string(default_value), std::move(help), {}, min};
}

Axis Axis::fraction(std::string name, double default_value, std::string help) {
  return {std::move(name), Kind::fraction, fmt::to_string(default_value), std::move(help)};
}

Axis Axis::types(const std::vector<KeyType>& types) {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const KeyType type : types) {
    names.emplace_back(name_of(type));
  }
  return choice("type", names, "the type of the items");
}

Axis Axis::distributions(std::string_view default_value) {
  const auto& names = EnumNames<Distribution>::values;
  Axis axis = choice("dist", {names.begin(), names.end()}, "the distribution of the input");
  axis.default_value = default_value;
  return axis;
}

std::string Axis::canonical(std::string_view typed) const {
  if (kind == Kind::count) {
    // Otherwise n=1,000,000 would quietly run the sizes 1 and 0.
    if (typed.size() == 3 && typed.starts_with('0')) {
      throw UsageError(
          fmt::format("axis {}: '{}' looks like part of a number; commas separate values, so write "
                      "1000000, not 1,000,000",
                      name, typed));
    }
    const auto value = parse_count(typed);
    if (!value || *value > max_count) {
      throw UsageError(fmt::format(
          "axis {}: '{}' is not a count from 0 to 2^48; write it like 1048576, 2^20 or 2^20+1",
          name, typed));
    }
    return std::to_string(*value);
  }
  if (kind == Kind::fraction) {
    const auto value = parse_whole_text<double>(typed);
    if (!value || std::isnan(*value) || *value < 0 || *value > 1) {
      throw UsageError(
          fmt::format("axis {}: '{}' is not a number from 0 to 1, such as 0.25", name, typed));
    }
    // Adding zero turns -0 into 0.
    return fmt::to_string(*value + 0.0);
  }
  if (const auto range = takes_counts ? parse_count_or_range(typed) : std::nullopt) {
    const auto [first, last] = *range;
    return first == last ? std::to_string(first) : fmt::format("{}..{}", first, last);
  }
  return boost::replace_all_copy(std::string(typed), "×", "x");
}

Objection Axis::objection_to(const std::string& canonical_value) const {
  if (kind == Kind::count && std::stoull(canonical_value) < min) {
    return fmt::format("{} must be at least {}", name, min);
  }
  const bool is_number = takes_counts ? parse_count_or_range(canonical_value).has_value()
                                      : takes_ranges && parse_range(canonical_value);
  if (kind == Kind::choice && std::ranges::count(choices, canonical_value) == 0 && !is_number) {
    return fmt::format("{} must be one of {}{}{}", name, fmt::join(choices, ", "),
                       takes_counts ? ", a count such as 128" : "",
                       takes_ranges ? ", or a range such as 0..13" : "");
  }
  return std::nullopt;
}

AxisSetting parse_axis_setting(std::string_view text) {
  const std::string lower = boost::to_lower_copy(std::string(text));
  const std::size_t equals = lower.find('=');
  AxisSetting setting{boost::trim_copy(lower.substr(0, equals)), {}};
  if (equals != std::string::npos) {
    boost::split(setting.values, lower.substr(equals + 1), [](char c) { return c == ','; });
  }
  for (std::string& value : setting.values) {
    boost::trim(value);
  }
  std::erase(setting.values, "");
  if (setting.name.empty() || setting.values.empty()) {
    throw UsageError(fmt::format("--axis takes NAME=V1,V2, such as n=2^16,2^20, not '{}'", text));
  }
  return setting;
}

}  // namespace cubscope
