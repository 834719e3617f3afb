#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/call_spec.hpp"
#include "core/finding.hpp"

// The advice that waits for the program's end. A user follows it by changing one line, so it must
// hold for every call that the line made: one call whose keys were not read, or had another type,
// leaves the site's bits unknown.

namespace cubscope {

/// Whether a sort has enough keys for its passes to matter. Below that it takes the time of its
/// launch.
inline bool is_worth_tuning(const CallSpec& sort) { return sort.most_items.need() >= 512; }

/// All the calls of a site that had work to do.
struct SiteHistory {
  std::uint64_t calls = 0;
  std::uint64_t surveyed = 0;     ///< Those whose keys were read.
  std::uint64_t needed_bits = 0;  ///< By any of those.
  bool any_is_large = false;      ///< By `is_worth_tuning`.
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
