#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <string>

#include "host_device.hpp"
#include "key_type.hpp"
#include "text.hpp"

// A key of any type travels as its "raw bits": its bytes in the low end of a 64-bit word.

namespace cubscope {

/// A mask of the `count` lowest bits; `count` is in [0, 64].
CUBSCOPE_HOST_DEVICE constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

CUBSCOPE_HOST_DEVICE constexpr std::uint64_t sign_bit(KeyType type) {
  return std::uint64_t{1} << (bit_width(type) - 1);
}

/// The raw bits of +infinity in a floating type.
CUBSCOPE_HOST_DEVICE constexpr std::uint64_t infinity_bits(KeyType type) {
  return low_bits(bit_width(type) - 1) & ~low_bits(digits(type) - 1);
}

CUBSCOPE_HOST_DEVICE constexpr bool is_nan(KeyType type, std::uint64_t raw) {
  return is_float(type) && (raw & ~sign_bit(type)) > infinity_bits(type);
}

template <class T>
CUBSCOPE_HOST_DEVICE std::uint64_t raw_bits(T key) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t raw = 0;
  std::memcpy(&raw, &key, sizeof(T));
  return raw;
}

template <class T>
CUBSCOPE_HOST_DEVICE T from_raw_bits(std::uint64_t raw) {
  T key;
  std::memcpy(&key, &raw, sizeof(T));
  return key;
}

/// The unsigned pattern by which CUB's radix sorts order a key: -0 ties with +0, and a NaN lies
/// beyond the infinity of its sign.
CUBSCOPE_HOST_DEVICE constexpr std::uint64_t ordered_bits(KeyType type, std::uint64_t raw) {
  const std::uint64_t sign = sign_bit(type);
  if (is_float(type)) {
    return raw > sign ? ~raw & low_bits(bit_width(type)) : raw | sign;
  }
  return is_signed_integer(type) ? raw ^ sign : raw;
}

template <class T>
CUBSCOPE_HOST_DEVICE std::uint64_t ordered_bits(T key) {
  return ordered_bits(key_type_of<T>(), raw_bits(key));
}

/// The value of a floating key. Every such key is exactly a double.
CUBSCOPE_HOST_DEVICE inline double float_value(KeyType type, std::uint64_t raw) {
  const int fraction_bits = digits(type) - 1;
  const std::uint64_t magnitude = raw & ~sign_bit(type);
  double value = magnitude == infinity_bits(type) ? HUGE_VAL : NAN;
  if (magnitude < infinity_bits(type)) {
    const auto bias = static_cast<int>(infinity_bits(type) >> (fraction_bits + 1));
    const auto exponent = static_cast<int>(magnitude >> fraction_bits);
    const std::uint64_t leading_one = exponent == 0 ? 0 : std::uint64_t{1} << fraction_bits;
    value = std::ldexp(static_cast<double>(leading_one | (raw & low_bits(fraction_bits))),
                       (exponent == 0 ? 1 : exponent) - bias - fraction_bits);
  }
  return raw == magnitude ? value : -value;
}

/// A key as a person would write it, with enough digits to tell it from its neighbours.
inline std::string key_to_string(KeyType type, std::uint64_t raw) {
  if (is_float(type)) {
    return concat(std::setprecision(type == KeyType::f64 ? 17 : 9), float_value(type, raw));
  }
  if (is_signed_integer(type) && raw >= sign_bit(type)) {
    return concat('-', (~raw & low_bits(bit_width(type))) + 1);
  }
  return concat(raw);
}

}  // namespace cubscope
