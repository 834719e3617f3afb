#pragma once

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "../common/team.cuh"
#include "plan.hpp"

// How a warp gives its keys their slots by one digit, in their order. It has `digit_bins` counters
// in shared memory.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

__device__ __forceinline__ void clear_warp_counts(unsigned* counts) {
#pragma unroll
  for (unsigned i = 0; i < digit_bins / 4; i += warp_threads) {
    reinterpret_cast<uint4*>(counts)[i + WarpTeam::member()] = {};
  }
  __syncwarp();
}

/// The lanes whose digit has the same `bit` as this lane's.
__device__ __forceinline__ unsigned match_bit(unsigned digit, unsigned bit) {
  unsigned lanes = 0;  // NOLINT(misc-const-correctness): the assembly sets it.
  asm volatile(
      "{ .reg .pred set; .reg .b32 masked;\n"
      "  and.b32 masked, %1, %2; setp.ne.u32 set, masked, 0;\n"
      "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
      "  @!set mad.lo.u32 %0, %0, %3, %3; }"  // Inverts it.
      : "=r"(lanes)
      : "r"(digit), "r"(1U << bit), "r"(-unknown_one()));
  return lanes;
}

/// As `__match_any_sync`, which takes a turn for each digit that occurs.
__device__ __forceinline__ unsigned match_any(unsigned digit) {
  unsigned lanes = match_bit(digit, 0) & match_bit(digit, 1);
#pragma unroll
  for (unsigned bit = 2; bit < digit_bits; bit += 2) {
    lanes = and_of_three(lanes, match_bit(digit, bit), match_bit(digit, bit + 1));
  }
  return lanes;
}

/// Keys with one digit take its slots in the order of their lanes, which keeps a sort stable.
__device__ __forceinline__ unsigned take_slot(unsigned* next_slots, unsigned digit) {
  const unsigned lower_lanes = (1U << WarpTeam::member()) - 1;
  const unsigned higher_lanes = ~lower_lanes << 1;
  const unsigned peers = match_any(digit);
  const unsigned slot = next_slots[digit] + popcount(peers & lower_lanes);
  __syncwarp();
  // The last of the peers moves the bin on.
  if ((peers & higher_lanes) == 0) {
    next_slots[digit] = slot + 1;
  }
  __syncwarp();
  return slot;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
