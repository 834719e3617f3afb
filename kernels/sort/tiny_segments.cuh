#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "strips.cuh"

// Segments of at most a strip. A warp lays 32 of them end to end, and reads and writes them a key a
// lane. In between, each lane finds the order of its own segment.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned tiny_threads = 128;

template <class Bits>
struct TinyMemory {
  /// Each segment has an odd number, so that the lanes start in different banks.
  static constexpr unsigned slots = warp_threads * (longest_tiny_segment + 1);

  struct alignas(16) Owner {
    std::size_t begin;
    unsigned first_slot;
    unsigned length;
  };

  Owner owners[warp_threads];
  Bits keys[slots];
  std::uint8_t owner_of[slots];
  std::uint8_t sources[slots];  ///< For each place, the column of the key that goes there.
};

/// An enumeration sort: a key's place is the number of those that come before it. Only a lower rank
/// overtakes, so it is stable. `longest` is the same in all lanes, which keeps the warp together.
template <class Arrays, class Bits>
__device__ __forceinline__ void find_places(const Arrays& arrays, const Bits* keys,
                                            std::uint8_t* sources, unsigned length,
                                            unsigned longest) {
  using Rank = typename Arrays::Rank;
  Rank ranks[longest_tiny_segment];
  // A byte for each place.
  std::uint32_t packed[longest_tiny_segment / 4] = {};
#pragma unroll
  for (unsigned later = 0; later < longest_tiny_segment; ++later) {
    if (later % 2 == 0 && later >= longest) {
      break;
    }
    ranks[later] = later < length ? arrays.rank_of(keys[later]) : ~Rank{0};
    unsigned place = later;
#pragma unroll
    for (unsigned earlier = 0; earlier < later; ++earlier) {
      const bool overtakes = ranks[later] < ranks[earlier];
      add_if(overtakes, packed[earlier / 4], 1U << (8 * (earlier % 4)));
      add_if(overtakes, place, ~0U);
    }
    packed[later / 4] += place << (8 * (later % 4));
  }
#pragma unroll
  for (unsigned i = 0; i < longest_tiny_segment; ++i) {
    if (i % 8 == 0 && i >= longest) {
      break;
    }
    if (i < length) {
      sources[(packed[i / 4] >> (8 * (i % 4))) & 0xFF] = i;
    }
  }
}

/// The network's work is the same for any length, and less than that for a longer enumeration.
template <class Arrays>
constexpr unsigned longest_enumerated =
    always_sorts_ranks<Arrays> || sizeof(typename Arrays::Bits) == 8 ? 18 : 22;

/// As way 1 of tile.cuh, for keys alone.
template <class Arrays, class Bits>
__device__ __forceinline__ void sort_by_network(const Arrays& arrays, Bits* keys,
                                                std::uint8_t* sources, unsigned length) {
  Words ranks;
#pragma unroll
  for (unsigned i = 0; i < strip_keys; ++i) {
    const auto rank = arrays.rank_of(keys[i < length ? i : 0]);
    ranks[i] = i < length ? rank : ~0U;
  }
  sort_strip(ranks);
#pragma unroll
  for (unsigned i = 0; i < strip_keys; ++i) {
    if (i < length) {
      keys[i] = arrays.key_of(ranks[i]);
      sources[i] = i;
    }
  }
}

/// As its way 2, without a repair: false if the leading bits leave any lane's order open.
template <class Arrays, class Bits>
__device__ __forceinline__ bool place_by_network(const Arrays& arrays, const Bits* keys,
                                                 std::uint8_t* sources, unsigned length) {
  using Rank = typename Arrays::Rank;
  constexpr int position_bits = floor_log2(strip_keys);
  const auto rank_at = [&](unsigned i) { return arrays.rank_of(keys[i < length ? i : 0]); };
  Rank least = ~Rank{0};
  Rank most = 0;
#pragma unroll
  for (unsigned i = 0; i < strip_keys; ++i) {
    least = min(least, rank_at(i));
    most = max(most, rank_at(i));
  }
  const int shift =
      max(static_cast<int>(cuda::std::bit_width(most - least)) + position_bits - 32, 0);
  Words words;
#pragma unroll
  for (unsigned i = 0; i < strip_keys; ++i) {
    const auto leading = static_cast<std::uint32_t>((rank_at(i) - least) >> shift);
    words[i] = i < length ? (leading << position_bits) + i : ~0U;
  }
  sort_strip(words);
  bool is_open = false;
#pragma unroll
  for (unsigned i = 0; i < strip_keys; ++i) {
    if (i < length) {
      sources[i] = words[i] % strip_keys;
      is_open |= i != 0 && (words[i] ^ words[i == 0 ? 0 : i - 1]) < strip_keys;
    }
  }
  return !WarpTeam::any(is_open && shift != 0);
}

/// Leaves each place's source. `longest` is the same in all lanes.
template <class Arrays, class Bits>
__device__ __forceinline__ void find_sources(const Arrays& arrays, Bits* keys,
                                             std::uint8_t* sources, unsigned length,
                                             unsigned longest) {
  if (longest > longest_enumerated<Arrays>) {
    if constexpr (always_sorts_ranks<Arrays>) {
      return sort_by_network(arrays, keys, sources, length);
    } else if (place_by_network(arrays, keys, sources, length)) {
      return;
    }
  }
  find_places(arrays, keys, sources, length, longest);
}

/// Calls `use(first, load(first))` for every `step`-th below `end`, each after the next one's
/// `load`.
template <class Load, class Use>
__device__ __forceinline__ void load_ahead_and_use(unsigned end, unsigned step, Load load,
                                                   Use use) {
  // Two at a time, since copying one to the other would wait for its loads.
  auto even = load(0);
#pragma unroll 1
  for (unsigned first = 0;; first += 2 * step) {
    if (first + step >= end) {
      return use(first, even);
    }
    const auto odd = load(first + step);
    use(first, even);
    if (first + (2 * step) >= end) {
      return use(first + step, odd);
    }
    even = load(first + (2 * step));
    use(first + step, odd);
  }
}

/// Each lane brings a segment of up to `longest_tiny_segment` keys, or an empty one. Blocks have
/// `tiny_threads` threads. The output may be the input.
template <class Arrays>
__device__ void sort_tiny_segments(const Arrays& arrays, Segment own) {
  using Memory = TinyMemory<typename Arrays::Bits>;
  __shared__ Memory of_warps[tiny_threads / warp_threads];
  Memory& shared = of_warps[BlockTeam::warp()];
  const unsigned lane = WarpTeam::member();
  const auto length = static_cast<unsigned>(own.length);
  const unsigned longest = WarpTeam::reduce_max(length);
  if (longest == 0) {
    return;
  }
  // Lay the segments end to end, and note which lane owns each slot.
  const unsigned room = length == 0 ? 0 : length | 1;
  const unsigned first_slot = WarpTeam::exclusive_sum(room);
  const unsigned slots = WarpTeam::sum(room);
  shared.owners[lane] = {own.begin, first_slot, length};
  for (unsigned i = 0; i < room; ++i) {
    shared.owner_of[first_slot + i] = lane;
  }
  __syncwarp();

  // Calls `use(slot, index, load(segment's begin, its first slot, column))` for each key. A segment
  // spans at most two rounds, and loads are a round ahead, so all of it is loaded before any is
  // used.
  const auto for_each_key = [&](auto load, auto use) {
    constexpr unsigned in_flight = sizeof(load(0, 0, 0)) <= 16 ? 4 : 1;
    constexpr unsigned round_slots = in_flight * warp_threads;
    struct Round {
      decltype(load(0, 0, 0)) loaded[in_flight];
      std::size_t indices[in_flight];
      bool is_key[in_flight];
    };
    const auto load_round = [&](unsigned first) {
      Round round;
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        const unsigned slot = first + (i * warp_threads) + lane;
        const auto owner = shared.owners[shared.owner_of[min(slot, slots - 1)]];
        const unsigned column = slot - owner.first_slot;
        // A slot without a key loads the segment's last, so that no load needs a branch.
        const unsigned nearest = min(column, owner.length - 1);
        round.is_key[i] = column == nearest;
        round.indices[i] = owner.begin + nearest;
        round.loaded[i] = load(owner.begin, owner.first_slot, nearest);
      }
      return round;
    };
    const auto use_round = [&](unsigned first, const Round& round) {
      __syncwarp();
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (round.is_key[i]) {
          use(first + (i * warp_threads) + lane, round.indices[i], round.loaded[i]);
        }
      }
    };
    load_ahead_and_use(slots, round_slots, load_round, use_round);
  };
  // Stage the keys, find their places, and gather them with their values, so that stores coalesce.
  for_each_key(
      [&](std::size_t begin, unsigned, unsigned column) { return arrays.keys.in[begin + column]; },
      [&](unsigned slot, std::size_t, auto key) { shared.keys[slot] = key; });
  __syncwarp();
  find_sources(arrays, shared.keys + first_slot, shared.sources + first_slot, length, longest);
  __syncwarp();
  struct Item {
    typename Arrays::Bits key;
    typename Arrays::Value value;
  };
  for_each_key(
      [&]([[maybe_unused]] std::size_t begin, unsigned first, unsigned column) {
        const unsigned source = shared.sources[first + column];
        Item item{shared.keys[first + source], {}};
        if constexpr (Arrays::has_values) {
          item.value = arrays.value_at(begin + source, source);
        }
        return item;
      },
      [&](unsigned, std::size_t index, const Item& item) {
        arrays.keys.out[index] = item.key;
        if constexpr (Arrays::has_values) {
          arrays.values.out[index] = item.value;
        }
      });
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
