#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <string>

#include "core/host_device.hpp"
#include "core/key_bits.hpp"
#include "gpu/array.hpp"

namespace cubscope {

/// Wide enough for the sum of 2^63 integers of any key type.
__extension__ using Whole = __int128;

/// The exact value of a key of any type, or of a sum of integers.
struct Number {
  Whole whole = 0;
  double real = 0;
  bool floating = false;  ///< Which of the two holds it.

  CUBSCOPE_HOST_DEVICE static Number of_whole(Whole value) { return {value, 0, false}; }
  CUBSCOPE_HOST_DEVICE static Number of_real(double value) { return {0, value, true}; }

  /// Bits beyond the type's width are dropped.
  CUBSCOPE_HOST_DEVICE static Number of(KeyType type, std::uint64_t raw) {
    if (type == KeyType::f32 || type == KeyType::f64) {
      return of_real(type == KeyType::f32 ? from_raw_bits<float>(raw) : from_raw_bits<double>(raw));
    }
    if (is_float(type)) {
      return of_real(float_value(type, raw));
    }
    const std::uint64_t bits = raw & low_bits(bit_width(type));
    const bool negative = is_signed_integer(type) && bits >= sign_bit(type);
    return of_whole(negative ? Whole{bits} - (Whole{1} << bit_width(type)) : Whole{bits});
  }

  CUBSCOPE_HOST_DEVICE static Number at(Array array, std::size_t i) {
    return of(array.type, array.raw(i));
  }

  static Number at(KeyType type, const void* host_address) {
    std::uint64_t raw = 0;
    std::memcpy(&raw, host_address, byte_width(type));
    return of(type, raw);
  }

  /// The largest finite value of a type, or the lowest.
  CUBSCOPE_HOST_DEVICE static Number limit(KeyType type, bool largest) {
    if (is_float(type)) {
      return of(type, (infinity_bits(type) - 1) | (largest ? 0 : sign_bit(type)));
    }
    return of(type, largest ? low_bits(digits(type)) : ~low_bits(digits(type)));
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE double approximate() const {
    return floating ? real : static_cast<double>(whole);
  }
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool is_nan() const { return std::isnan(real); }

  /// As a cast does, except that nothing is rounded to 16-bit floats. Integers wrap round.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Number as(KeyType type) const {
    if (is_float(type)) {
      return of_real(type == KeyType::f32 ? static_cast<float>(approximate()) : approximate());
    }
    return of(type, static_cast<std::uint64_t>(floating ? static_cast<std::int64_t>(real) : whole));
  }

  CUBSCOPE_HOST_DEVICE bool operator<(const Number& other) const {
    return floating || other.floating ? approximate() < other.approximate() : whole < other.whole;
  }
  CUBSCOPE_HOST_DEVICE bool operator==(const Number& other) const {
    return floating || other.floating ? approximate() == other.approximate() : whole == other.whole;
  }
};

inline std::string to_string(const Number& number) {
  if (number.floating) {
    return concat(std::setprecision(9), number.real);
  }
  std::string text;
  Whole rest = number.whole < 0 ? -number.whole : number.whole;
  do {
    text.insert(text.begin(), static_cast<char>('0' + static_cast<int>(rest % 10)));
    rest /= 10;
  } while (rest != 0);
  return number.whole < 0 ? '-' + text : text;
}

}  // namespace cubscope
