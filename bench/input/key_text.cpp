#include "bench/input/key_text.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/usage_error.hpp"
#include "reports/document/escape.hpp"

// Parses one number into a key's bits, and guesses the type of many.

namespace cubscope {
namespace {

/// Beyond every integer type.
constexpr Whole too_large = Whole{1} << 100;

struct Written {
  double real = 0;             ///< The nearest.
  std::optional<Whole> whole;  ///< If it has no fraction. It saturates at `too_large`.
  bool as_integer = false;     ///< Without a point or an exponent.
  bool beyond_double = false;
};

/// A double cannot say this: it has too few digits for 64 bits.
std::optional<Whole> whole_value(std::string_view decimal) {
  const std::size_t exponent_at = std::min(decimal.find_first_of("eE"), decimal.size());
  const std::string_view digits = decimal.substr(0, exponent_at);
  const std::string exponent(decimal.substr(std::min(exponent_at + 1, decimal.size())));
  auto places = static_cast<long>(std::min(digits.find('.'), digits.size())) +
                std::clamp<long>(std::strtol(exponent.c_str(), nullptr, 10), INT32_MIN, INT32_MAX);
  Whole value = 0;
  for (const char digit : digits) {
    if (digit != '.' && places-- > 0) {
      value = std::min((value * 10) + (digit - '0'), too_large);
    } else if (digit != '.' && digit != '0') {
      return std::nullopt;
    }
  }
  for (; places > 0 && value != 0 && value != too_large; --places) {
    value = std::min(value * 10, too_large);
  }
  return value;
}

std::optional<Written> parse_unsigned(std::string_view text) {
  const char* begin = text.data();
  const char* end = begin + text.size();
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  std::uint64_t value = 0;
  if (const auto [stop, error] =
          std::from_chars(begin + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
      error == std::errc() && stop == end) {
    return Written{static_cast<double>(value), value, true};
  }
  if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
    return text.rfind(',') == comma && comma != 0 && comma + 1 != text.size()
               ? parse_unsigned(std::string(text).replace(comma, 1, "."))
               : std::nullopt;
  }
  Written written;
  const auto [stop, error] = std::from_chars(begin, end, written.real);
  if (text.starts_with('-') || error == std::errc::invalid_argument || stop != end) {
    return std::nullopt;
  }
  written.beyond_double = error == std::errc::result_out_of_range;
  if (std::isfinite(written.real) && written.real == std::floor(written.real)) {
    written.whole = whole_value(text);
    written.as_integer = text.find_first_of(".eE") == std::string_view::npos;
  }
  return written;
}

std::optional<Written> parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  std::optional<Written> written =
      parse_unsigned(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (written && negative) {
    written->real = -written->real;
    written->whole = written->whole ? std::optional(-*written->whole) : std::nullopt;
  }
  return written;
}

std::uint64_t nearest_float(double value, KeyType type) {
  if (std::isnan(value)) {
    // The sign decides at which end a radix sort puts it.
    return infinity_bits(type) | (std::uint64_t{1} << (digits(type) - 2)) |
           (std::signbit(value) ? sign_bit(type) : 0);
  }
  switch (type) {
    case KeyType::f16:
      return raw_bits(__double2half(value));
    case KeyType::bf16:
      return raw_bits(__double2bfloat16(value));
    case KeyType::f32:
      return raw_bits(static_cast<float>(value));
    default:
      return raw_bits(value);
  }
}

std::string range_of(KeyType type) {
  return fmt::format("{}, which goes from {} to {}", name_of(type),
                     to_string(Number::limit(type, false)), to_string(Number::limit(type, true)));
}

[[noreturn]] void refuse(std::string_view text, const std::string& cause) {
  throw UsageError(fmt::format("{} {}", quote(text), cause));
}

std::uint64_t parse_float(std::string_view text, const Written& written, KeyType type) {
  const std::uint64_t raw = nearest_float(written.real, type);
  const double kept = Number::of(type, raw).real;
  if (written.beyond_double || std::isinf(kept) != std::isinf(written.real)) {
    refuse(text, "does not fit " + range_of(type));
  }
  if (kept == 0 && written.real != 0) {
    refuse(text, fmt::format("does not fit {}, in which it would be 0", name_of(type)));
  }
  const Whole whole = written.whole.value_or(0);
  if (written.as_integer && -too_large < whole && whole < too_large &&
      static_cast<Whole>(kept) != whole) {
    refuse(text, fmt::format("does not fit {}, in which it would be {:.0f}", name_of(type), kept));
  }
  return raw;
}

}  // namespace

std::string quote(std::string_view text) { return '\'' + shortened(printable(text), 40) + '\''; }

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool matches(std::string_view cell, const std::regex& pattern) {
  constexpr std::size_t longest = 100;
  return cell.size() <= longest && std::regex_match(cell.begin(), cell.end(), pattern);
}

bool is_number(std::string_view text) { return parse(text).has_value(); }

std::uint64_t parse_key(std::string_view text, KeyType type) {
  const std::optional<Written> written = parse(text);
  if (!written) {
    refuse(text, "is not a number");
  }
  if (is_float(type)) {
    return parse_float(text, *written, type);
  }
  if (!written->whole) {
    refuse(text, fmt::format("is not a whole number, so it does not fit {}", name_of(type)));
  }
  const std::uint64_t raw = static_cast<std::uint64_t>(*written->whole) & low_bits(bit_width(type));
  if (Number::of(type, raw).whole != *written->whole) {
    refuse(text, "does not fit " + range_of(type));
  }
  return raw;
}

std::optional<std::uint64_t> exact_key(const Number& value, KeyType type) {
  // It holds every key of every type exactly.
  using Wide = long double;
  static_assert(std::numeric_limits<Wide>::digits >= 64);
  const auto widen = [](const Number& number) {
    return number.floating ? static_cast<Wide>(number.real) : static_cast<Wide>(number.whole);
  };
  const Wide wanted = widen(value);
  std::uint64_t raw = 0;
  if (is_float(type)) {
    raw = nearest_float(value.approximate(), type);
  } else if (widen(Number::limit(type, false)) <= wanted &&
             wanted <= widen(Number::limit(type, true))) {
    raw = static_cast<std::uint64_t>(static_cast<Whole>(wanted)) & low_bits(bit_width(type));
  }
  const bool is_exact =
      widen(Number::of(type, raw)) == wanted || (value.is_nan() && is_float(type));
  return is_exact ? std::optional(raw) : std::nullopt;
}

void TypeGuess::add(std::string_view text) {
  const std::optional<Written> written = parse(text);
  if (!written) {
    return;
  }
  are_integers_ &= written->as_integer;
  least_ = std::min(least_, written->whole.value_or(0));
  largest_ = std::max(largest_, written->whole.value_or(0));
  const auto narrow = static_cast<float>(written->real);
  if (fit_f32_ && narrow != written->real && !std::isnan(narrow)) {
    // "0.1" is not exact in any float, but it is how an f32 prints.
    fit_f32_ = !written->as_integer && std::stod(fmt::to_string(narrow)) == written->real;
  }
}

KeyType TypeGuess::type() const {
  if (!are_integers_) {
    return fit_f32_ ? KeyType::f32 : KeyType::f64;
  }
  if (least_ >= 0) {
    return largest_ < (Whole{1} << 32) ? KeyType::u32 : KeyType::u64;
  }
  return least_ >= INT32_MIN && largest_ <= INT32_MAX ? KeyType::i32 : KeyType::i64;
}

}  // namespace cubscope
