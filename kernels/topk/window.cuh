#pragma once

#include <cstdint>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "../common/team.cuh"
#include "batch.cuh"

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A histogram has one of these for each member of the team.
using Bins = Vector<unsigned>;

/// The bin in which the k-th best lies, with the counts before it and in it.
struct alignas(16) Crossing {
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

  /// `count_all(shift)` counts this member's ranks. `histogram` is clear before and after.
  template <class Team, class CountAll>
  __device__ void settle(Bins* histogram, Crossing& crossing, CountAll count_all) {
    while (!settled()) {
      const int shift = bin_shift<Team>();
      count_all(shift);
      Team::sync();
      narrow<Team>(shift, histogram, crossing);
    }
  }

  /// Bins span the window, not the type, so keys that differ in few bits still spread out.
  template <class Team>
  [[nodiscard]] __device__ int bin_shift() const {
    const int bins_log2 = cuda::std::bit_width(Team::size() * Bins::size) - 1;
    return max(static_cast<int>(cuda::std::bit_width(high - low)) - bins_log2, 0);
  }

  /// How far the best rank that is not above the window lies below its top.
  template <unsigned size>
  [[nodiscard]] __device__ Rank least_depth(const Rank (&ranks)[size]) const {
    Rank least = ~Rank{0};
    for (const Rank rank : ranks) {
      least = min(least, high - rank);
    }
    return least;
  }

  template <unsigned size>
  [[nodiscard]] __device__ bool holds_any(const Rank (&ranks)[size]) const {
    return least_depth(ranks) <= high - low;
  }

  /// Ranks outside the window are counted too, which spares a branch for each. They land in or
  /// after the window's last bin, so they can only make that bin look too full to be all wanted.
  template <class Team, unsigned size>
  __device__ void count(const Rank (&ranks)[size], int shift, Bins* histogram) const {
    const Rank last_bin = (Team::size() * Bins::size) - 1;
    for (const Rank rank : ranks) {
      const Rank bin = min(high - rank, last_bin << shift) >> shift;
      atomicAdd(reinterpret_cast<unsigned*>(histogram) + bin, 1);
    }
  }

  /// Shrinks to the bin of the k-th best, and clears the histogram. Returns that bin's count.
  /// `shared` is the team's.
  template <class Team>
  __device__ unsigned narrow(int shift, Bins* histogram, Crossing& shared) {
    const Bins bins = histogram[Team::member()];
    histogram[Team::member()] = {};
    const unsigned total = bins.items[0] + bins.items[1] + bins.items[2] + bins.items[3];
    unsigned before = Team::sum_before(total);
    if (wanted - 1 - before < total) {
      // The last bin that starts before the k-th is the one.
      Crossing crossing{Team::member() * Bins::size, before, bins.items[0]};
      for (unsigned i = 1; i < Bins::size; ++i) {
        before += bins.items[i - 1];
        if (before < wanted) {
          crossing = {(Team::member() * Bins::size) + i, before, bins.items[i]};
        }
      }
      shared = crossing;
    }
    Team::sync();
    const Crossing crossing = shared;
    high -= Rank{crossing.bin} << shift;
    // The last bin also has all that a `shift` too small for the window left over.
    if (crossing.bin != (Team::size() * Bins::size) - 1) {
      low = high - min(high - low, (Rank{1} << shift) - 1);
    }
    wanted -= crossing.before;
    all_wanted = wanted == crossing.inside;
    return crossing.inside;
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
    Team::widen(window.low, window.high);
    if (k == 1) {
      window.low = window.high;
    }
    return window;
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
