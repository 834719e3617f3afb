#include "bench/data/generate.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "bench/data/random.cuh"
#include "gpu/loops.cuh"

// An element follows from the seed and its index alone, so any number of threads, on the host or
// the device, make the same data. The functions here return raw bits, of which the array keeps as
// many as its type has.

namespace cubscope {
namespace {

/// Rounds to nearest for a floating type and towards zero for an integer.
CUBSCOPE_HOST_DEVICE std::uint64_t encode(KeyType type, double value) {
  switch (type) {
    case KeyType::f16:
      return __half_as_ushort(__float2half_rn(static_cast<float>(value)));
    case KeyType::bf16:
      return __bfloat16_as_ushort(__float2bfloat16_rn(static_cast<float>(value)));
    case KeyType::f32:
      return raw_bits(static_cast<float>(value));
    case KeyType::f64:
      return raw_bits(value);
    default:
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
  }
}

CUBSCOPE_HOST_DEVICE std::uint64_t uniform(KeyType type, Random& random) {
  return is_float(type) ? encode(type, random.unit(digits(type))) : random.word();
}

CUBSCOPE_HOST_DEVICE std::uint64_t normal(KeyType type, Random& random) {
  const double sample = random.normal();
  if (is_float(type)) {
    return encode(type, sample);
  }
  // The type's range spans sixteen standard deviations round its middle.
  const double offset = fmin(fmax(sample, -7.9), 7.9) * static_cast<double>(sign_bit(type)) / 8;
  return encode(type, floor(offset)) + (is_signed_integer(type) ? 0 : sign_bit(type));
}

CUBSCOPE_HOST_DEVICE std::uint64_t ramp(KeyType type, std::size_t position, std::size_t length) {
  const double share = static_cast<double>(position) / static_cast<double>(length);
  if (is_float(type)) {
    return encode(type, share);
  }
  const std::uint64_t largest = low_bits(digits(type));
  return length - 1 <= largest ? position : encode(type, share * static_cast<double>(largest + 1));
}

CUBSCOPE_HOST_DEVICE std::uint64_t narrow(KeyType type, Random& random) {
  const std::uint64_t low = low_bits(12);
  const std::uint64_t high = is_float(type) ? encode(type, 1) : 0x5555555555555555 & ~low;
  return high + (random.word() & low);
}

/// Half of the elements are edge values; the rest are ordinary, so that both kinds meet.
CUBSCOPE_HOST_DEVICE std::uint64_t special(KeyType type, Random& random) {
  const std::uint64_t choice = random.word();
  if ((choice & 1) != 0) {
    return normal(type, random);
  }
  const std::uint64_t sign = (choice & 2) != 0 ? sign_bit(type) : 0;
  const std::uint64_t kind = (choice >> 2) % 4;
  if (!is_float(type)) {
    // From -2 to 1, round zero or round the point where the sign flips.
    return sign + kind - 2;
  }
  // Zero and infinity; with a fraction they become a denormal and a NaN.
  const std::uint64_t fraction = (random.word() & low_bits(digits(type) - 1)) | 1;
  return sign | ((kind & 1) != 0 ? infinity_bits(type) : 0) | ((kind & 2) != 0 ? fraction : 0);
}

/// Instants of a year or a day in 2023, in the finest unit that the type holds.
CUBSCOPE_HOST_DEVICE std::uint64_t timestamp(KeyType type, Random& random) {
  constexpr std::uint64_t start = 1'672'531'200;
  constexpr std::uint64_t day = 86'400;
  constexpr std::uint64_t nanoseconds = 1'000'000'000;
  if (!is_float(type) && bit_width(type) == 64) {
    return (start * nanoseconds) + (random.word() % (day * nanoseconds));
  }
  const std::uint64_t seconds = start + (random.word() % (365 * day));
  return is_float(type) ? encode(type, static_cast<double>(seconds) / day) : seconds;
}

/// As a rasteriser's keys: one of a 1080p image's tiles of 16 by 16, above a positive f32.
CUBSCOPE_HOST_DEVICE std::uint64_t tile_depth(KeyType type, Random& random) {
  const int half = bit_width(type) / 2;
  const std::uint64_t tile = (random.word() % 8160) & low_bits(half - 2);
  const std::uint64_t near = 100 + (random.word() % 1000);
  const std::uint64_t depth =
      encode(KeyType::f32, static_cast<double>(near * (1000 + (random.word() % 99'000))) / 1e6);
  return (tile << half) | (depth >> (32 - half));
}

struct Generator {
  Array array;
  Distribution distribution;
  std::uint64_t seed;
  std::size_t row_length;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::uint64_t element(std::size_t i) const {
    const KeyType type = array.type;
    Random random(seed, distribution == Distribution::equal ? 0 : i);
    switch (distribution) {
      case Distribution::uniform:
      case Distribution::equal:
        return uniform(type, random);
      case Distribution::normal:
        return normal(type, random);
      case Distribution::ascending:
        return ramp(type, i % row_length, row_length);
      case Distribution::descending:
        return ramp(type, row_length - 1 - (i % row_length), row_length);
      case Distribution::small:
        return encode(type, static_cast<double>(1 + (random.word() % 30)));
      case Distribution::narrow:
        return narrow(type, random);
      case Distribution::entropy:
        // NOLINTNEXTLINE(misc-redundant-expression): each call draws anew.
        return uniform(type, random) & uniform(type, random) & uniform(type, random);
      case Distribution::zipf:
        return encode(type,
                      static_cast<double>(random.zipf(digits(type) < 20 ? digits(type) : 20)));
      case Distribution::special:
        return special(type, random);
      case Distribution::timestamps:
        return timestamp(type, random);
      case Distribution::tile_depth:
        return tile_depth(type, random);
    }
    return 0;
  }

  CUBSCOPE_HOST_DEVICE void operator()(std::size_t i) const { array.set_raw(i, element(i)); }
};

}  // namespace

void generate(Executor executor, Array array, Distribution distribution, std::uint64_t seed,
              std::size_t row_length) {
  for_each_index(executor, array.size,
                 Generator{array, distribution, seed, row_length == 0 ? array.size : row_length});
}

void generate_positions(Executor executor, Array array, std::size_t row_length) {
  for_each_index(executor, array.size, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    array.set_raw(i, row_length == 0 ? i : i % row_length);
  });
}

}  // namespace cubscope
