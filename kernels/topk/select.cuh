#pragma once

#include <cstdint>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "../common/team.cuh"
#include "batch.cuh"

// A team's radix select. A `Window` of ranks holds the k-th best, and each histogram narrows it to
// one bin. Once it is settled, `Marks` say which ranks are taken, and one scan lists them by
// position, so that ties go to the earliest. No buffer's size depends on the data.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A histogram has one of these for each member of the team.
using Bins = Vector<unsigned>;

/// The bin in which the k-th best lies, with the counts before it and in it.
struct alignas(16) ThresholdBin {
  unsigned bin;
  unsigned before;
  unsigned inside;
};

/// What is known of the k best: they are all ranks above `high`, and the `wanted` best of those
/// from `low` to `high`. Histograms narrow the window until it is all wanted, or all ties.
template <class Rank>
struct Window {
  Rank low;
  Rank high;
  std::uint32_t wanted;
  bool all_wanted = false;

  [[nodiscard]] __device__ bool settled() const { return all_wanted || low == high; }

  /// Bins span the window, not the type, so keys that differ in few bits still spread out.
  template <class Team>
  [[nodiscard]] __device__ int bin_shift() const {
    return shift_for(cuda::std::bit_width(Team::size() * Bins::size) - 1);
  }

  [[nodiscard]] __device__ int shift_for(int bins_log2) const {
    return max(static_cast<int>(cuda::std::bit_width(high - low)) - bins_log2, 0);
  }

  /// How far the best rank that is not above the window lies below its top.
  template <unsigned size>
  [[nodiscard]] __device__ Rank min_depth(const Rank (&ranks)[size]) const {
    Rank least = ~Rank{0};
    for (const Rank rank : ranks) {
      least = min(least, high - rank);
    }
    return least;
  }

  template <unsigned size>
  [[nodiscard]] __device__ bool holds_any(const Rank (&ranks)[size]) const {
    return min_depth(ranks) <= high - low;
  }

  /// Ranks outside the window are counted too, which spares a branch for each. They land in or
  /// after the window's last bin, so they can only make that bin look too full to be all wanted.
  template <class Team, unsigned size>
  __device__ void count(const Rank (&ranks)[size], int shift, Bins* histogram) const {
    // Bins run from the best rank down.
    const Rank last_bin = (Team::size() * Bins::size) - 1;
    for (const Rank rank : ranks) {
      const Rank bin = min(high - rank, last_bin << shift) >> shift;
      atomicAdd(reinterpret_cast<unsigned*>(histogram) + bin, 1);
    }
  }

  /// Shrinks to the bin of the k-th best, and clears the histogram. Returns that bin's count.
  /// `shared` is the team's.
  template <class Team>
  __device__ unsigned narrow(int shift, Bins* histogram, ThresholdBin& shared) {
    const Bins bins = histogram[Team::member()];
    histogram[Team::member()] = {};
    const unsigned total = bins.items[0] + bins.items[1] + bins.items[2] + bins.items[3];
    unsigned before = Team::exclusive_sum(total);
    // Only the member whose bins hold the k-th passes: for later ones the difference wraps round.
    if (wanted - 1 - before < total) {
      // The last bin that starts before the k-th is the one.
      ThresholdBin threshold{Team::member() * Bins::size, before, bins.items[0]};
      for (unsigned i = 1; i < Bins::size; ++i) {
        before += bins.items[i - 1];
        if (before < wanted) {
          threshold = {(Team::member() * Bins::size) + i, before, bins.items[i]};
        }
      }
      shared = threshold;
    }
    Team::sync();
    const ThresholdBin threshold = shared;
    shrink_to(threshold, shift, (Team::size() * Bins::size) - 1);
    return threshold.inside;
  }

  /// The `last_bin` also has all that a `shift` too small for the window left over.
  __device__ void shrink_to(const ThresholdBin& threshold, int shift, unsigned last_bin) {
    high -= Rank{threshold.bin} << shift;
    if (threshold.bin != last_bin) {
      low = high - min(high - low, (Rank{1} << shift) - 1);
    }
    wanted -= threshold.before;
    all_wanted = wanted == threshold.inside;
  }
};

/// Of one member's ranks.
template <class Rank>
struct Extremes {
  Rank least = ~Rank{0};
  Rank best = 0;

  __device__ void add(Rank rank) {
    least = min(least, rank);
    best = max(best, rank);
  }

  /// A window that holds all of the k best, where the first `holders` members have ranks. If those
  /// are k or more, the worst of their bests is reached k times, and is far the tighter bound.
  template <class Team>
  [[nodiscard]] __device__ Window<Rank> window(std::uint32_t k, unsigned holders) const {
    Window<Rank> window{k <= holders ? best : least, best, k};
    if (Team::member() >= holders) {
      window.low = ~Rank{0};
    }
    Team::reduce_min_max(window.low, window.high);
    if (k == 1) {
      window.low = window.high;
    }
    return window;
  }
};

/// Up to 32 neighbouring ranks against a settled window, as a bit for each.
struct Marks {
  unsigned sure = 0;
  unsigned tied = 0;  ///< The window wants only the first so many of these.

  template <class Rank, unsigned size>
  __device__ static Marks of(const Window<Rank>& window, const Rank (&ranks)[size]) {
    const auto where = [&](auto holds) {
      unsigned bits = 0;
#pragma unroll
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
    return popcount(sure) + (popcount(tied) << 16);
  }

  /// The sure ones, and the first `room` of the tied.
  [[nodiscard]] __device__ unsigned taken(unsigned room) const {
    unsigned ties = room == 0 ? 0 : tied;
    while (popcount(ties) > room) {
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
  const unsigned before = Team::exclusive_sum(marks.counts());
  // Earlier members use up the wanted ties first.
  const unsigned ties_before = min(before >> 16, window.wanted);
  const unsigned taken = marks.taken(window.wanted - ties_before);
  std::uint32_t* slots = positions + (before & 0xFFFF) + ties_before;
  // Lanes start at different marks, or a dense list would go through one bank.
  const unsigned start = WarpTeam::member() * width / warp_threads;
  for (unsigned rest = __funnelshift_r(taken, taken, start); rest != 0; rest &= rest - 1) {
    const unsigned mark = (lowest_bit(rest) + start) % 32;
    slots[popcount(taken & ((1U << mark) - 1))] = first + mark;
  }
  return before + marks.counts();
}

/// Selects among ranks in shared memory: at least k of them, and at most 32 for each member.
template <class Team, class Rank>
struct Selection {
  static constexpr unsigned width = Vector<Rank>::size;

  const Vector<Rank>* ranks;
  std::uint32_t vectors;

  /// A window that holds all of the k best.
  [[nodiscard]] __device__ Window<Rank> bounds(std::uint32_t k) const {
    Extremes<Rank> extremes;
    for_each([&](const Vector<Rank>& vector) {
      for (const Rank rank : vector.items) {
        extremes.add(rank);
      }
    });
    return extremes.template window<Team>(k, min(Team::size(), vectors));
  }

  /// `histogram` is clear before and after.
  __device__ void settle(Window<Rank>& window, Bins* histogram, ThresholdBin& threshold) const {
    while (!window.settled()) {
      const int shift = window.template bin_shift<Team>();
      for_each([&](const Vector<Rank>& vector) {
        if (window.holds_any(vector.items)) {
          window.template count<Team>(vector.items, shift, histogram);
        }
      });
      Team::sync();
      window.template narrow<Team>(shift, histogram, threshold);
    }
  }

  /// Lists the positions that a settled window takes, in ascending order.
  __device__ void list(const Window<Rank>& window, std::uint32_t* positions) const {
    // Each member marks neighbouring vectors, in an order that avoids bank conflicts.
    const unsigned share = 1U << max(__clz(Team::size() - 1) - __clz(vectors - 1), 0);
    const unsigned first = Team::member() * share;
    Marks marks;
#pragma unroll 2
    for (unsigned step = 0; step < share; ++step) {
      const unsigned own = (step ^ (first / 8)) & (share - 1);
      const Vector<Rank> vector = ranks[min(first + own, vectors - 1)];
      // A shift past the word leaves nothing.
      marks.add(Marks::of(window, vector.items), first + own < vectors ? own * width : 32);
    }
    list_taken<Team>(window, marks, share * width, first * width, positions);
  }

 private:
  template <class Visit>
  __device__ void for_each(Visit visit) const {
#pragma unroll 1
    for (unsigned i = Team::member(); i < vectors; i += Team::size()) {
      const Vector<Rank> vector = ranks[i];
      visit(vector);
    }
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
