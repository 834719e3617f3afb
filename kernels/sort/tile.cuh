#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "network.cuh"
#include "strips.cuh"

// A block sorts a tile with a network for 32-bit words, in the first of three ways that serves:
//
// 1. Where a rank tells its key and no value goes with it, the words are the ranks.
// 2. Else a word has a rank's leading bits above its position, and a repair settles the few keys
//    that only the other bits tell apart.
// 3. If those are too many, a word has a digit above its position, and the digits go from the
//    lowest up, as in a radix sort.
//
// The last two find an order, which the keys and values then follow.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// More would take about as long as a pass of the network.
constexpr int max_repair_rounds = 10;

/// For each of a strip's keys, the slot that it was staged in.
struct alignas(8) Sources {
  std::uint16_t slots[strip_keys];
  std::uint16_t edges[strip_pitch - strip_keys];  ///< The first and last, during a repair.
};

/// Finishes a sort that is nearly done, by odd-even transposition: neighbours that are out of order
/// swap. That is stable, and r rounds settle any stretch of up to 2r keys. The whole block calls
/// this. False if it gave up.
template <class Rank>
__device__ __forceinline__ bool repair(Rank (&ranks)[strip_keys], Words& slots, const Team& team,
                                       SharedStrip* staged, Sources* sources) {
  constexpr unsigned last = strip_keys - 1;
  const auto edges_of = [&](unsigned tid) { return reinterpret_cast<Rank*>(staged[tid].gap); };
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
    // Publish the strip's two ends, in the gaps between the staged strips.
    const unsigned own = team.tid();
    edges_of(own)[0] = ranks[0];
    edges_of(own)[1] = ranks[last];
    sources[own].edges[0] = slots[0];
    sources[own].edges[1] = slots[last];
    __syncthreads();

    // Across two strips, each thread makes its own half of the swap.
    bool is_unsorted = false;
    if (const unsigned tid = team.tid_of(team.member - 1);
        has_keys && team.member != 0 && ranks[0] < edges_of(tid)[1]) {
      ranks[0] = edges_of(tid)[1];
      slots[0] = sources[tid].edges[1];
      is_unsorted = true;
    }
    if (const unsigned tid = team.tid_of(team.member + 1);
        team.member + 1 < team.strips_with_keys && edges_of(tid)[0] < ranks[last]) {
      ranks[last] = edges_of(tid)[0];
      slots[last] = sources[tid].edges[0];
      is_unsorted = true;
    }
#pragma unroll
    for (unsigned i = 0; i < last; ++i) {
      is_unsorted |= ranks[i + 1] < ranks[i];
    }
    is_unsorted &= has_keys;
    const bool is_done = !BlockTeam::any(is_unsorted);
    if (is_done || round == max_repair_rounds) {
      return is_done;
    }
    if (is_unsorted) {
      swap_from(0);
      swap_from(1);
    }
  }
}

/// What one thread is given of a tile.
struct Assignment {
  Place place;
  Piece piece;  ///< That of its team; empty if there is none. All are in one array.
  int merge_passes;
};

template <class Arrays>
struct TileMemory : StripMemory {
  Sources sources[always_sorts_ranks<Arrays> ? 1 : tile_threads];

  [[nodiscard]] __device__ unsigned source_of(unsigned slot) const {
    return reinterpret_cast<const std::uint16_t*>(sources)[slot];
  }
};

template <class Arrays>
class TileSort {
  using Bits = typename Arrays::Bits;
  using Rank = typename Arrays::Rank;
  using Key = OpaqueOf<Bits>;

 public:
  __device__ TileSort(const Arrays& arrays, TileMemory<Arrays>& shared, const Assignment& assigned)
      : arrays_(arrays),
        shared_(shared),
        team_(assigned.place, assigned.piece.length()),
        strips_(shared, team_, assigned.piece),
        merge_passes_(assigned.merge_passes),
        from_(assigned.piece.from) {}

  /// `tries_repair` is cleared once a repair has failed, since the next tile is likely alike.
  /// Unless it `may_take_digits` it then returns false, and has written nothing.
  __device__ __forceinline__ bool run(bool& tries_repair, bool may_take_digits) const {
    if constexpr (may_sort_ranks<Arrays>) {
      if (sort_ranks()) {
        return true;
      }
    }
    if constexpr (!always_sorts_ranks<Arrays>) {
      if constexpr (!may_sort_ranks<Arrays>) {
        tries_repair = tries_repair && order_by_leading_bits();
        if (!tries_repair && !may_take_digits) {
          return false;
        }
      }
      if (may_sort_ranks<Arrays> || CUBSCOPE_SELDOM(!tries_repair)) {
        order_by_digits();
        stage_key_word(key_words - 1);
      }
      follow_order();
    }
    return true;
  }

 private:
  static constexpr unsigned key_words = sizeof(Key) / sizeof(typename Key::Word);

  [[nodiscard]] __device__ SharedStrip& own_strip() const { return shared_.staged[team_.tid()]; }

  /// Way 1. False if the tile has a -0, whose rank is that of +0.
  [[nodiscard]] __device__ __forceinline__ bool sort_ranks() const {
    bool has_minus_zero = false;
    strips_.read(arrays_.keys.in_array(from_), 1, arrays_.ranking.best(), [&](Bits key) {
      has_minus_zero |= key == arrays_.ranking.fold;
      return arrays_.rank_of(key);
    });
    __syncwarp();
    if (Arrays::has_floats && BlockTeam::any(has_minus_zero)) {
      return false;
    }
    Words ranks;
    own_strip().read(ranks);
    team_.sort(ranks, shared_.staged);
    __syncthreads();
    own_strip().write(ranks);
    __syncwarp();
    strips_.write(arrays_.keys.before(merge_passes_), 1,
                  [&](unsigned slot) { return arrays_.key_of(shared_.at(slot)); });
    return true;
  }

  /// Way 2. False if the repair gave up. Leaves the keys' last word staged.
  [[nodiscard]] __device__ __forceinline__ bool order_by_leading_bits() const {
    Rank ranks[strip_keys];
    Words keys;
    read_ranks(
        ranks, [&](unsigned word) { stage_key_word(word); },
        [&](Words& words) {
          own_strip().read(words);
          own_strip().read(keys);
        });
    if constexpr (Arrays::has_values && !Arrays::has_indices) {
      if (const Strip own = shared_.strips[team_.tid()]; own.length != 0) {
        prefetch_ends(arrays_.values.in_array(from_) + own.begin, own.length);
      }
    }

    // The leading bits are those of the tile's range. Padding wraps round, and so stays out of it.
    Rank least = ~Rank{0};
    Rank end = 0;
    if (team_.warp_has_keys) {
#pragma unroll
      for (const Rank rank : ranks) {
        least = min(least, rank);
        end = max(end, static_cast<Rank>(static_cast<Bits>(rank + 1)));
      }
    }
    BlockTeam::reduce_min_max(least, end);
    const int bits = team_.position_bits();
    // Drop as few low bits as make room for the position, which keeps the sort stable.
    const int shift = max(static_cast<int>(cuda::std::bit_width(end - least)) + bits - 32, 0);
    Words words;
#pragma unroll
    for (unsigned i = 0; i < strip_keys; ++i) {
      const auto leading = static_cast<std::uint32_t>((min(ranks[i], end) - least) >> shift);
      words[i] = (leading << bits) + team_.position(i);
    }
    team_.sort(words, shared_.staged);
    to_slots(words);

    // The network has used the staged keys' place. Narrow ones were kept; wide ones are read again.
    const auto stage_again = [&](unsigned word) {
      if constexpr (key_words == 1) {
        __syncthreads();
        own_strip().write(keys);
        __syncthreads();
      } else {
        stage_key_word(word);
      }
    };
    read_ranks(ranks, stage_again, [&](Words& parts) { gather(parts, words); });
    const bool is_sorted = repair(ranks, words, team_, shared_.staged, shared_.sources);
    note_sources(words);
    return is_sorted;
  }

  /// Way 3. The keys stay where they are, and each pass refines `sources`.
  __device__ __forceinline__ void order_by_digits() const {
    const int bits = team_.position_bits();
#pragma unroll 1
    for (int shift = 0; shift < 8 * static_cast<int>(sizeof(Bits)); shift += 32 - bits) {
      __syncthreads();
      strips_.read(arrays_.keys.in_array(from_), 1, arrays_.ranking.best(), [&](Bits key) {
        return static_cast<std::uint32_t>(arrays_.rank_of(key) >> shift) << bits;
      });
      __syncthreads();
      Words words;
      // Take this digit in the order that the lower digits have left.
      if (shift == 0) {
        own_strip().read(words);
      } else {
        const Sources sources = shared_.sources[team_.tid()];
        gather(words, sources.slots);
      }
#pragma unroll
      for (unsigned i = 0; i < strip_keys; ++i) {
        words[i] += team_.position(i);
      }
      team_.sort(words, shared_.staged);
      to_slots(words);
      // Compose the two orders, so that each slot again names a key of the input.
      if (shift != 0 && team_.warp_has_keys) {
#pragma unroll
        for (std::uint32_t& slot : words) {
          slot = shared_.source_of(slot);
        }
      }
      __syncthreads();
      note_sources(words);
    }
  }

  /// Moves keys and values as `sources` says. It goes word by word, so that an item of any size
  /// fits, and the output may be the input.
  __device__ __forceinline__ void follow_order() const {
#pragma unroll 1
    for (unsigned word = key_words - 1;; stage_key_word(--word)) {
      write_staged(arrays_.keys.template as<Key>(), word);
      if (word == 0) {
        break;
      }
    }
    if constexpr (Arrays::has_indices) {
      // An index has only one word that is not zero.
      if (from_ != From::input) {
        stage_word(arrays_.values.in_array(from_), 0, 0U);
      }
      strips_.write(arrays_.values.before(merge_passes_), 1, [&](unsigned slot) {
        const unsigned source = shared_.source_of(slot);
        const Strip& strip = shared_.strips[source / strip_pitch];
        return arrays_.value_at(
            0, from_ == From::input ? strip.column + (source % strip_pitch) : shared_.at(source));
      });
    } else if constexpr (Arrays::has_values) {
      using Word = typename Arrays::Value::Word;
#pragma unroll 1
      for (unsigned word = 0; word < sizeof(typename Arrays::Value) / sizeof(Word); ++word) {
        stage_word(arrays_.values.in_array(from_), word, Word{});
        write_staged(arrays_.values, word);
      }
    }
  }

  template <class Item, class Word>
  __device__ __forceinline__ void stage_word(const Item* items, unsigned word,
                                             Word past_end) const {
    __syncthreads();
    strips_.read(items->words + word, sizeof(Item) / sizeof(Word), past_end,
                 [](Word part) { return part; });
    __syncthreads();
  }

  __device__ __forceinline__ void stage_key_word(unsigned word) const {
    stage_word(arrays_.keys.template as<Key>().in_array(from_), word,
               static_cast<typename Key::Word>(Rank{arrays_.ranking.best()} >> (32 * word)));
  }

  /// One word of every item.
  template <class Item>
  __device__ __forceinline__ void write_staged(Buffers<Item> items, unsigned word) const {
    using Word = typename Item::Word;
    strips_.write(
        items.before(merge_passes_)->words + word, sizeof(Item) / sizeof(Word),
        [&](unsigned slot) { return static_cast<Word>(shared_.at(shared_.source_of(slot))); });
  }

  /// `stage(word)` stages one word of each key, and `take(words)` takes this thread's.
  template <class Stage, class Take>
  __device__ __forceinline__ void read_ranks(Rank (&ranks)[strip_keys], Stage stage,
                                             Take take) const {
#pragma unroll
    for (unsigned word = 0; word < key_words; ++word) {
      stage(word);
      Words words;
      take(words);
#pragma unroll
      for (unsigned i = 0; i < strip_keys; ++i) {
        ranks[i] = (word == 0 ? 0 : ranks[i]) | (Rank{words[i]} << (32 * word));
      }
    }
#pragma unroll
    for (Rank& rank : ranks) {
      rank = arrays_.rank_of(rank);
    }
  }

  template <class Slot>
  __device__ __forceinline__ void gather(Words& parts, const Slot (&slots)[strip_keys]) const {
    if (team_.warp_has_keys) {
#pragma unroll
      for (unsigned i = 0; i < strip_keys; ++i) {
        parts[i] = shared_.at(slots[i]);
      }
    } else {
      own_strip().read(parts);
    }
  }

  /// Replaces each word with the slot of the position in its low bits.
  __device__ __forceinline__ void to_slots(Words& words) const {
    if (team_.warp_has_keys) {
#pragma unroll
      for (std::uint32_t& word : words) {
        word = team_.slot_of(word & ((1U << team_.position_bits()) - 1));
      }
    }
  }

  __device__ __forceinline__ void note_sources(const Words& slots) const {
    Sources sources{};
#pragma unroll
    for (unsigned i = 0; i < strip_keys; ++i) {
      sources.slots[i] = slots[i];
    }
    shared_.sources[team_.tid()] = sources;
    __syncwarp();
  }

  const Arrays& arrays_;
  TileMemory<Arrays>& shared_;
  Team team_;
  WarpStrips strips_;
  int merge_passes_;
  From from_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
