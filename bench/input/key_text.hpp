#pragma once

#include <cstdint>
#include <optional>
#include <regex>
#include <string>
#include <string_view>

#include "core/key_type.hpp"
#include "gpu/number.hpp"

// From numbers as people write them to keys, without a silent loss.

namespace cubscope {

/// A user's text for a message: in quotes, on one line, and short.
std::string quote(std::string_view text);

/// Without the spaces and tabs around it.
std::string_view trimmed(std::string_view text);

bool matches(std::string_view cell, const std::regex& pattern);

/// Decimal with an optional sign, point or comma, and exponent; 0x and hexadecimal digits; inf or
/// nan.
bool is_number(std::string_view text);

/// The key's raw bits. A fraction rounds to the nearest float, but an integer must be exact.
/// Throws `UsageError` if it is no number or does not fit.
std::uint64_t parse_key(std::string_view text, KeyType type);

/// The raw bits of the key that has exactly this value, if there is one.
std::optional<std::uint64_t> exact_key(const Number& value, KeyType type);

/// Finds a type for numbers: the first of u32, i32, u64 and i64 that holds them all, if they are
/// written as integers; otherwise f32 if that keeps every digit, and else f64.
class TypeGuess {
 public:
  /// Ignores what is no number.
  void add(std::string_view text);
  [[nodiscard]] KeyType type() const;

 private:
  Whole least_ = 0;
  Whole largest_ = 0;
  bool are_integers_ = true;
  bool fit_f32_ = true;
};

}  // namespace cubscope
