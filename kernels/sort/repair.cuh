#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "network.cuh"

// Finishes a sort that is nearly done, by swapping neighbours that are out of order. That is
// stable, and r rounds settle any stretch of up to 2r keys.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// More would take about as long as a pass of the network.
constexpr int most_repair_rounds = 10;

/// For each of a strip's keys, the slot that it was staged in.
struct alignas(8) Sources {
  std::uint16_t slots[strip_keys];
  std::uint16_t edges[strip_pitch - strip_keys];  ///< The first and last, during a repair.
};

/// The whole block calls this. False if it gave up.
template <class Rank>
__device__ __forceinline__ bool repair(Rank (&ranks)[strip_keys], Words& slots, const Team& team,
                                       SharedStrip* staged, Sources* sources) {
  constexpr unsigned last = strip_keys - 1;
  const auto edges_of = [&](unsigned seat) { return reinterpret_cast<Rank*>(staged[seat].gap); };
  const auto swap_from = [&](unsigned first) {
#pragma unroll
    for (unsigned i = first; i < last; i += 2) {
      const bool swaps = ranks[i + 1] < ranks[i];
      swap_if(swaps, ranks[i], ranks[i + 1]);
      swap_if(swaps, slots[i], slots[i + 1]);
    }
  };
  const bool has_keys = team.member < team.strips_with_keys;
#pragma unroll 1
  for (int round = 0;; ++round) {
    const unsigned own = team.seat();
    edges_of(own)[0] = ranks[0];
    edges_of(own)[1] = ranks[last];
    sources[own].edges[0] = slots[0];
    sources[own].edges[1] = slots[last];
    __syncthreads();

    bool is_unsorted = false;
    if (const unsigned seat = team.seat_of(team.member - 1);
        has_keys && team.member != 0 && ranks[0] < edges_of(seat)[1]) {
      ranks[0] = edges_of(seat)[1];
      slots[0] = sources[seat].edges[1];
      is_unsorted = true;
    }
    if (const unsigned seat = team.seat_of(team.member + 1);
        team.member + 1 < team.strips_with_keys && edges_of(seat)[0] < ranks[last]) {
      ranks[last] = edges_of(seat)[0];
      slots[last] = sources[seat].edges[0];
      is_unsorted = true;
    }
#pragma unroll
    for (unsigned i = 0; i < last; ++i) {
      is_unsorted |= ranks[i + 1] < ranks[i];
    }
    is_unsorted &= has_keys;
    const bool is_done = !BlockTeam::any(is_unsorted);
    if (is_done || round == most_repair_rounds) {
      return is_done;
    }
    if (is_unsorted) {
      swap_from(0);
      swap_from(1);
    }
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
