#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "window.cuh"

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

__device__ inline unsigned highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }

/// Up to 32 neighbouring ranks against a settled window, as a bit for each.
struct Marks {
  unsigned sure = 0;
  unsigned tied = 0;  ///< The window wants only the first so many of these.

  template <class Rank, unsigned size>
  __device__ static Marks of(const Window<Rank>& window, const Rank (&ranks)[size]) {
    const auto where = [&](auto holds) {
      unsigned bits = 0;
      for (unsigned i = 0; i < size; ++i) {
        set_bit_if(holds(ranks[i]), bits, i);
      }
      return bits;
    };
    const unsigned reached = where([&](Rank rank) { return rank >= window.low; });
    if (window.all_wanted) {
      return {reached, 0};
    }
    const unsigned tied = where([&](Rank rank) { return rank == window.low; });
    return {reached ^ tied, tied};
  }

  /// A `position` of 32 adds nothing.
  __device__ void add(Marks part, unsigned position) {
    sure |= __funnelshift_lc(0, part.sure, position);
    tied |= __funnelshift_lc(0, part.tied, position);
  }

  /// Both counts in one word, for one scan. A team marks fewer than 2^16 ranks at a time.
  [[nodiscard]] __device__ unsigned counts() const {
    return count_of(sure) + (count_of(tied) << 16);
  }

  /// The sure ones, and the first `room` of the tied.
  [[nodiscard]] __device__ unsigned taken(unsigned room) const {
    unsigned ties = room == 0 ? 0 : tied;
    while (count_of(ties) > room) {
      ties ^= 1U << highest_bit(ties);
    }
    return sure | ties;
  }
};

/// Lists the positions that the team takes, in ascending order. A member's `width` marks start at
/// `first`, after those of the member before. Returns the `counts` of this member and those before.
template <class Team, class Rank>
__device__ unsigned list_taken(const Window<Rank>& window, Marks marks, unsigned width,
                               std::uint32_t first, std::uint32_t* positions) {
  const unsigned before = Team::sum_before(marks.counts());
  const unsigned ties_before = min(before >> 16, window.wanted);
  const unsigned taken = marks.taken(window.wanted - ties_before);
  std::uint32_t* slots = positions + (before & 0xFFFF) + ties_before;
  // Lanes start at different marks, or a dense list would go through one bank.
  const unsigned start = WarpTeam::member() * width / warp_threads;
  for (unsigned rest = __funnelshift_r(taken, taken, start); rest != 0; rest &= rest - 1) {
    const unsigned mark = (__ffs(static_cast<int>(rest)) - 1 + start) % 32;
    slots[count_of(taken & ((1U << mark) - 1))] = first + mark;
  }
  return before + marks.counts();
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
