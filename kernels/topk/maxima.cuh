#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/team.cuh"
#include "batch.cuh"
#include "plan.hpp"

// Reading keys, and leaving their ranks or the best rank of each run. `Locate` maps the number of
// a vector among those read to its number in the source.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

struct FromStart {
  __device__ std::uint32_t operator()(std::uint32_t number) const { return number; }
};

/// Within some runs, each of 2^`length_log2` items.
struct WithinRuns {
  const std::uint32_t* runs;
  int length_log2;

  __device__ std::uint32_t operator()(std::uint32_t number) const {
    return (runs[number >> length_log2] << length_log2) | (number & ((1U << length_log2) - 1));
  }
};

template <class Team, class Row, class Locate>
__device__ void read_ranks(const Row& source, std::uint32_t vectors, Locate locate,
                           typename Row::Rank* out) {
  using Bits = typename Row::Bits;
  struct alignas(16) Ranks {
    RankOf<Bits> items[Vector<Bits>::size];
  };
  const auto write = [&](std::uint32_t number, const Vector<Bits>& keys) {
    Ranks ranks;
    for (unsigned i = 0; i < Vector<Bits>::size; ++i) {
      ranks.items[i] = source.ranking(keys.items[i]);
    }
    reinterpret_cast<Ranks*>(out)[number] = ranks;
  };

  if (vectors <= Team::size()) {
    if (Team::member() < vectors) {
      write(Team::member(), source.load(locate(Team::member())));
    }
    return;
  }
#pragma unroll 1
  for (std::uint32_t first = Team::member(); first < vectors;
       first += loads_in_flight * Team::size()) {
    Vector<Bits> keys[loads_in_flight];
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      if (const std::uint32_t number = first + (i * Team::size()); i == 0 || number < vectors) {
        keys[i] = source.load(locate(number));
      }
    }
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      if (const std::uint32_t number = first + (i * Team::size()); i == 0 || number < vectors) {
        write(number, keys[i]);
      }
    }
  }
}

/// Runs are of 2^`lanes_log2` vectors, at most 32. A warp reads a strip of 128 vectors at a time.
template <class Team, class Row, class Out, Caching caching = Caching::normal>
struct RunMaxima {
  using Bits = typename Row::Bits;
  using Rank = RankOf<Bits>;
  static constexpr unsigned strip = loads_in_flight * warp_threads;

  Row source;
  int lanes_log2;
  std::uint32_t runs;
  Out* out;

  /// The source's first runs. All but the end need no bounds checks.
  __device__ void of_first() const {
    const std::uint32_t whole = min(runs << lanes_log2, source.size / Vector<Bits>::size) / strip;
    std::uint32_t number = Team::warp();
    if (source.aligned_vectors != 0) {
      read<false>(number, whole,
                  [&](auto vector) { return source.template load_aligned<caching>(vector); });
    } else {
      read<false>(number, whole, [&](auto vector) { return source.load_unaligned(vector); });
    }
    of_located(FromStart{}, number);
  }

  template <class Locate>
  __device__ void of_located(Locate locate, std::uint32_t first_strip = Team::warp()) const {
    const std::uint32_t last = (runs << lanes_log2) - 1;
    read<true>(first_strip, (last / strip) + 1,
               [&](std::uint32_t vector) { return source.load(locate(min(vector, last))); });
  }

 private:
  /// Advances `number` over this warp's strips below `end`. No branch depends on the data.
  template <bool may_pass_end, class Load>
  __device__ void read(std::uint32_t& number, std::uint32_t end, Load load) const {
#pragma unroll 1
    for (; number < end; number += Team::size() / warp_threads) {
      const std::uint32_t first = (number * strip) + WarpTeam::member();
      Vector<Bits> keys[loads_in_flight];
      for (unsigned i = 0; i < loads_in_flight; ++i) {
        keys[i] = load(first + (std::size_t{i} * warp_threads));
      }
      Rank best[loads_in_flight];
      for (unsigned i = 0; i < loads_in_flight; ++i) {
        best[i] = source.ranking.best_of(keys[i].items);
      }
      combine(best, [&](unsigned load_number, Rank rank) {
        const std::uint32_t run = (first + (load_number * warp_threads)) >> lanes_log2;
        if (!may_pass_end || run < runs) {
          out[run] = rank;
        }
      });
    }
  }

  /// Joins the lanes of each run. Partners split the four loads between them, so that three
  /// shuffles do the work of eight.
  template <class Write>
  __device__ void combine(const Rank (&best)[4], Write write) const {
    const unsigned lane = WarpTeam::member();
    const auto split = [&](Rank a, Rank b, unsigned distance) {
      const bool takes_b = (lane & distance) != 0;
      return max(takes_b ? b : a, __shfl_xor_sync(all_lanes, takes_b ? a : b, distance));
    };
    if (lanes_log2 == 0) {
      for (unsigned i = 0; i < 4; ++i) {
        write(i, best[i]);
      }
      return;
    }
    const Rank early = split(best[0], best[1], 1);
    const Rank late = split(best[2], best[3], 1);
    if (lanes_log2 == 1) {
      write(lane % 2, early);
      write(2 + (lane % 2), late);
      return;
    }
    Rank rank = split(early, late, 2);
    for (int step = 2; step < 5 && step < lanes_log2; ++step) {
      rank = max(rank, __shfl_xor_sync(all_lanes, rank, 1 << step));
    }
    if ((lane & ((1U << lanes_log2) - 1)) < 4) {
      write(lane % 4, rank);
    }
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
