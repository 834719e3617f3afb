#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "../common/team.cuh"
#include "plan.hpp"

// A sorting network for 32-bit words in registers: each thread sorts its strip by Batcher's
// odd-even merge sort, and the team joins the strips by bitonic merges. Every comparison puts the
// lower word first, so the threads that would fill a team up to a power of two need not exist.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

using Words = std::uint32_t[strip_keys];

/// A thread's strip in shared memory. The gap keeps 16-byte accesses free of bank conflicts.
constexpr unsigned strip_pitch = strip_keys + 4;

struct alignas(16) SharedStrip {
  Words words;
  std::uint32_t gap[strip_pitch - strip_keys];

  __device__ void read(Words& into) const {
#pragma unroll
    for (unsigned i = 0; i < strip_keys; ++i) {
      into[i] = words[i];
    }
  }

  __device__ void write(const Words& from) {
#pragma unroll
    for (unsigned i = 0; i < strip_keys; ++i) {
      words[i] = from[i];
    }
  }
};

/// Two in three comparisons, by their `number`, take the higher word from the sum, which moves work
/// from the integer pipe to the multiply-add pipe.
__device__ __forceinline__ void compare_exchange(std::uint32_t& first, std::uint32_t& second,
                                                 unsigned number) {
  const std::uint32_t lower = min(first, second);
  second = number % 3 == 0 ? max(first, second) : other_of_two(lower, first, second);
  first = lower;
}

/// Batcher's odd-even merge of the two halves of every `step`-th word from `first` to `end`.
template <unsigned first, unsigned end, unsigned step>
__device__ __forceinline__ void merge_odd_even(Words& words) {
  if constexpr (first + (2 * step) < end) {
    merge_odd_even<first, end, 2 * step>(words);
    merge_odd_even<first + step, end, 2 * step>(words);
#pragma unroll
    for (unsigned i = first + step; i + step < end; i += 2 * step) {
      compare_exchange(words[i], words[i + step], i / (2 * step));
    }
  } else {
    compare_exchange(words[first], words[first + step], first + (first / 2));
  }
}

template <unsigned first = 0, unsigned end = strip_keys>
__device__ __forceinline__ void sort_strip(Words& words) {
  if constexpr (end - first > 1) {
    sort_strip<first, (first + end) / 2>(words);
    sort_strip<(first + end) / 2, end>(words);
    merge_odd_even<first, end, 1>(words);
  }
}

/// The last steps of a bitonic merge, whose pairs lie within one thread.
template <unsigned step = strip_keys / 2>
__device__ __forceinline__ void sort_bitonic_strip(Words& words) {
#pragma unroll
  for (unsigned number = 0; number < strip_keys / 2; ++number) {
    const unsigned i = (2 * number) - (number % step);
    compare_exchange(words[i], words[i + step], number);
  }
  if constexpr (step > 1) {
    sort_bitonic_strip<step / 2>(words);
  }
}

/// The threads that hold one segment, as one of them sees it.
class Team {
 public:
  /// The whole warp makes these.
  __device__ Team(const Place& place, unsigned length)
      : member(place.member),
        strips_with_keys((length + strip_keys - 1) / strip_keys),
        warp_has_keys(WarpTeam::any(member < strips_with_keys)),
        head_(place.of.head()),
        tail_(place.of.tail()),
        head_tid_(place.tid_of(0)),
        tail_tid_(place.tid_of(head_) - head_) {}

  [[nodiscard]] __device__ unsigned tid_of(unsigned other) const {
    return other + (other < head_ ? head_tid_ : tail_tid_);
  }
  [[nodiscard]] __device__ unsigned tid() const { return tid_of(member); }

  /// Positions number the team's keys.
  [[nodiscard]] __device__ unsigned position(unsigned in_strip) const {
    return (member * strip_keys) + in_strip;
  }
  [[nodiscard]] __device__ int position_bits() const {
    return 32 - __clz(static_cast<int>(((head_ + tail_) * strip_keys) - 1));
  }
  /// Where a position lies among the tile's words in shared memory.
  [[nodiscard]] __device__ unsigned slot_of(unsigned position) const {
    const unsigned strip = position / strip_keys;
    return position + (strip * (strip_pitch - strip_keys)) +
           (strip < head_ ? head_tid_ * strip_pitch : tail_tid_ * strip_pitch);
  }

  /// Bitonic merges of ever more strips. The whole block calls this.
  __device__ __forceinline__ void sort(Words& words, SharedStrip* strips) const {
    // The vote tells the compiler that the warp does not diverge.
    const unsigned own_part = WarpTeam::any(member < head_) ? head_ : tail_;
    const unsigned part = warp_has_keys ? own_part : 0;
    if (warp_has_keys) {
      sort_strip(words);
    }
#pragma unroll 1
    for (unsigned half = 1; half < head_ + tail_; half *= 2) {
      // Mirrored pairs turn two sorted runs of `half` strips into two bitonic ones.
      compare_across<true>(words, (2 * half) - 1, part, strips);
      // A tail is sorted early, and then waits for the last merge.
      const unsigned merging = half < part || half == head_ ? part : 0;
#pragma unroll 1
      for (unsigned distance = half / 2; distance != 0; distance /= 2) {
        compare_across<false>(words, distance, merging, strips);
      }
      if (merging != 0) {
        sort_bitonic_strip(words);
      }
    }
  }

  unsigned member;
  unsigned strips_with_keys;
  bool warp_has_keys;

 private:
  /// With the member whose number differs in the bits of `mask`; `mirrored`, with its last word
  /// first. `part` is the size of the warp's heads or tails, or 0 if they rest.
  template <bool mirrored>
  __device__ __forceinline__ void compare_across(Words& words, unsigned mask, unsigned part,
                                                 SharedStrip* strips) const {
    const unsigned partner = member ^ mask;
    const auto keep = [is_lower = member < partner](std::uint32_t& own, std::uint32_t other) {
      copy_if((own < other) != is_lower, own, other);
    };
    if (mask >= min(head_, warp_threads)) {
      // The partner may be in another warp, so the strips go through shared memory.
      const bool has_partner = part != 0 && max(member, partner) < strips_with_keys;
      __syncthreads();
      if (has_partner) {
        strips[tid()].write(words);
      }
      __syncthreads();
      if (has_partner) {
        const SharedStrip& other = strips[tid_of(partner)];
#pragma unroll
        for (unsigned i = 0; i < strip_keys; ++i) {
          keep(words[i], other.words[mirrored ? strip_keys - 1 - i : i]);
        }
      }
    } else if (mask < part) {
#pragma unroll
      for (unsigned i = 0; i < strip_keys / 2; ++i) {
        // Both ends at once, so that a mirrored step sends each word before it changes.
        std::uint32_t& early = words[i];
        std::uint32_t& late = words[strip_keys - 1 - i];
        const auto others_early = __shfl_xor_sync(all_lanes, early, static_cast<int>(mask));
        const auto others_late = __shfl_xor_sync(all_lanes, late, static_cast<int>(mask));
        keep(early, mirrored ? others_late : others_early);
        keep(late, mirrored ? others_early : others_late);
      }
    }
  }

  unsigned head_;
  unsigned tail_;
  unsigned head_tid_;
  unsigned tail_tid_;  ///< Less the members of the head.
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
