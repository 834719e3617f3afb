#pragma once

#include <cstdint>
#include <vector>

#include "checker/rules/call.hpp"

// A struct or an unsigned integer may hold floats that the checker cannot see, as a bfloat16 often
// lies in a uint16_t. An operator on those is associative only within rounding.

namespace cubscope {

/// The floating types of which an item of this type could be made.
std::vector<KeyType> hidden_floats(const checked::Type& type);

/// Whether two items of `size` bytes, read as floats, differ by no more than the rounding of the
/// operands that led to them.
bool differ_by_rounding(KeyType as, std::size_t size, const std::uint8_t* one,
                        const std::uint8_t* other,
                        const std::vector<const std::uint8_t*>& operands);

/// Whether, where they differ, both read as floats of ordinary size. A long sum can round by any
/// amount, so that is all that can be asked of it.
bool differ_as_floats(KeyType as, std::size_t size, const std::uint8_t* one,
                      const std::uint8_t* other);

}  // namespace cubscope
