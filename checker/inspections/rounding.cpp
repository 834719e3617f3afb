#include "checker/inspections/rounding.hpp"

#include <cmath>
#include <cstring>

#include "gpu/number.hpp"

namespace cubscope {
namespace {

double magnitude(KeyType as, const std::uint8_t* lane) {
  return std::abs(Number::at(as, lane).real);
}

/// Small integers read as denormal or tiny floats, and small negative ones as NaN.
bool is_ordinary(KeyType as, const std::uint8_t* lane) {
  const double least = as == KeyType::f16 ? 0x1p-14 : 0x1p-80;
  return magnitude(as, lane) == 0 || magnitude(as, lane) >= least;
}

/// `holds` gets the offset of each lane in which the two differ.
bool in_unlike_lanes(KeyType as, std::size_t size, const std::uint8_t* one,
                     const std::uint8_t* other, auto holds) {
  for (std::size_t at = 0; at < size; at += byte_width(as)) {
    if (std::memcmp(one + at, other + at, byte_width(as)) != 0 &&
        !(is_ordinary(as, one + at) && is_ordinary(as, other + at) && holds(at))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<KeyType> hidden_floats(const checked::Type& type) {
  std::vector<KeyType> types;
  for (const KeyType as : {KeyType::bf16, KeyType::f16, KeyType::f32, KeyType::f64}) {
    const bool is_carrier = type.kind == checked::Kind::unsigned_integer ||
                            (type.kind == checked::Kind::signed_integer && type.size == 2);
    if (type.kind == checked::Kind::plain ? type.size % byte_width(as) == 0
                                          : is_carrier && type.size == byte_width(as)) {
      types.push_back(as);
    }
  }
  return types;
}

bool differ_by_rounding(KeyType as, std::size_t size, const std::uint8_t* one,
                        const std::uint8_t* other,
                        const std::vector<const std::uint8_t*>& operands) {
  return in_unlike_lanes(as, size, one, other, [&](std::size_t at) {
    double scale = magnitude(as, one + at) + magnitude(as, other + at);
    for (const std::uint8_t* operand : operands) {
      scale += magnitude(as, operand + at);
    }
    // Enough for an operator that truncates, twice on each side.
    const double allowance = std::ldexp(scale, 2 - digits(as));
    return std::isinf(scale) ||
           std::abs(Number::at(as, one + at).real - Number::at(as, other + at).real) <= allowance;
  });
}

bool differ_as_floats(KeyType as, std::size_t size, const std::uint8_t* one,
                      const std::uint8_t* other) {
  return in_unlike_lanes(as, size, one, other, [](std::size_t /*at*/) { return true; });
}

}  // namespace cubscope
