#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "host_device.hpp"
#include "text.hpp"

// CUDA's 16-bit floats, without CUDA's headers.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cubscope {

/// An element type as a run-time value: generators and validators compile once for all of them.
enum class KeyType : std::uint8_t { u8, u16, u32, u64, i8, i16, i32, i64, f16, bf16, f32, f64 };

template <>
struct EnumNames<KeyType> {
  static constexpr std::array values{"u8",  "u16", "u32", "u64",  "i8",  "i16",
                                     "i32", "i64", "f16", "bf16", "f32", "f64"};
};

CUBSCOPE_HOST_DEVICE constexpr bool is_float(KeyType type) { return type >= KeyType::f16; }

CUBSCOPE_HOST_DEVICE constexpr bool is_short_float(KeyType type) {
  return type == KeyType::f16 || type == KeyType::bf16;
}

CUBSCOPE_HOST_DEVICE constexpr bool is_signed_integer(KeyType type) {
  return type >= KeyType::i8 && type <= KeyType::i64;
}

CUBSCOPE_HOST_DEVICE constexpr int bit_width(KeyType type) {
  switch (type) {
    case KeyType::u8:
    case KeyType::i8:
      return 8;
    case KeyType::u16:
    case KeyType::i16:
    case KeyType::f16:
    case KeyType::bf16:
      return 16;
    case KeyType::u32:
    case KeyType::i32:
    case KeyType::f32:
      return 32;
    default:
      return 64;
  }
}

CUBSCOPE_HOST_DEVICE constexpr std::size_t byte_width(KeyType type) {
  return static_cast<std::size_t>(bit_width(type)) / 8;
}

/// The type holds every integer below 2^digits exactly, as with `std::numeric_limits::digits`.
CUBSCOPE_HOST_DEVICE constexpr int digits(KeyType type) {
  switch (type) {
    case KeyType::f16:
      return 11;
    case KeyType::bf16:
      return 8;
    case KeyType::f32:
      return 24;
    case KeyType::f64:
      return 53;
    default:
      return bit_width(type) - (is_signed_integer(type) ? 1 : 0);
  }
}

/// The `KeyType` of a built-in arithmetic type.
template <class T>
CUBSCOPE_HOST_DEVICE constexpr KeyType key_type_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? KeyType::f32 : KeyType::f64;
  } else if constexpr (sizeof(T) == 1) {
    return std::is_signed_v<T> ? KeyType::i8 : KeyType::u8;
  } else if constexpr (sizeof(T) == 2) {
    return std::is_signed_v<T> ? KeyType::i16 : KeyType::u16;
  } else if constexpr (sizeof(T) == 4) {
    return std::is_signed_v<T> ? KeyType::i32 : KeyType::u32;
  } else {
    return std::is_signed_v<T> ? KeyType::i64 : KeyType::u64;
  }
}

template <>
CUBSCOPE_HOST_DEVICE constexpr KeyType key_type_of<__half>() {
  return KeyType::f16;
}

template <>
CUBSCOPE_HOST_DEVICE constexpr KeyType key_type_of<__nv_bfloat16>() {
  return KeyType::bf16;
}

}  // namespace cubscope
