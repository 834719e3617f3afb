#pragma once

#include <cstdint>

#include "host_device.hpp"

namespace cubscope {

/// The SplitMix64 step. It is a bijection, so one changed term always changes a sum of hashes.
CUBSCOPE_HOST_DEVICE constexpr std::uint64_t mix(std::uint64_t word) {
  word += 0x9E3779B97F4A7C15ULL;
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL;
  return word ^ (word >> 31);
}

CUBSCOPE_HOST_DEVICE constexpr std::uint64_t mix(std::uint64_t first, std::uint64_t second) {
  return mix(mix(first) + second);
}

}  // namespace cubscope
