#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/bit_range.hpp"
#include "core/finding.hpp"
#include "core/key_type.hpp"

// A user follows advice by changing one line, so it must hold for every call that the line made.

namespace cubscope {

/// What the keys of one radix sort need.
struct KeySurvey {
  KeyType type = KeyType::u8;
  BitRange given;
  std::uint64_t needed_bits = 0;
  bool is_large = false;  ///< Enough for the passes to matter.
};

/// All the calls of a site that had work to do.
struct SiteHistory {
  std::uint64_t calls = 0;
  std::uint64_t surveyed = 0;
  std::uint64_t needed_bits = 0;  ///< By any of those.
  bool any_is_large = false;
  std::optional<KeyType> type;    ///< If all had the same.
  std::optional<BitRange> given;  ///< Likewise.
};

/// The fix for a range that leaves out bits.
std::string advise_wider_range(const SiteHistory& site);

/// Rule `slow-shape`, without its place: a narrower range would save a pass in every call.
std::optional<Finding> advise_narrower_range(const SiteHistory& site, std::string_view api);

/// Likewise: so many calls of Thrust have allocated their scratch that an allocator would pay.
std::optional<Finding> advise_allocator(std::uint64_t allocating_calls);

}  // namespace cubscope
