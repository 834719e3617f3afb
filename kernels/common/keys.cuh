#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "../../core/key_bits.hpp"
#include "architectures.hpp"
#include "ranking.hpp"

// What the kernels need to know of a key's type.

namespace cubscope::kernels {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) <= 2,
                                  std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class Key>
constexpr bool is_float_key = std::is_floating_point_v<Key> || std::is_same_v<Key, __half> ||
                              std::is_same_v<Key, __nv_bfloat16>;

/// Ranks rise with the keys if `rising`, and fall if not.
template <class Key>
constexpr Ranking<BitsOf<Key>> ranking_of(bool rising) {
  static_assert(
      (is_float_key<Key> || std::is_integral_v<Key>) && sizeof(Key) == sizeof(BitsOf<Key>),
      "keys are integers or floats of up to 64 bits");
  return Ranking<BitsOf<Key>>::of(is_float_key<Key>, std::is_signed_v<Key>, rising);
}

/// The infinity, or else the limit of the type, that has the lowest rank.
template <class Key>
constexpr BitsOf<Key> losing_number(bool rising) {
  using Bits = BitsOf<Key>;
  if constexpr (is_float_key<Key>) {
    constexpr KeyType type = key_type_of<Key>();
    return static_cast<Bits>(infinity_bits(type) | (rising ? sign_bit(type) : 0));
  } else {
    return ranking_of<Key>(rising).worst();
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels
