#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>
#include <cuda/std/utility>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "../common/launch.cuh"
#include "../common/ranking.hpp"
#include "../common/team.cuh"
#include "arrays.cuh"
#include "match.cuh"
#include "plan.hpp"
#include "radix_state.cuh"

// One pass of a radix sort, by the method of Onesweep (arXiv 2206.01784): a block puts a tile in
// the order of one digit, and learns where each bin goes by a decoupled look-back at the tiles
// before it. A block has a thread for each bin.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Takes one digit of a key's rank.
template <class Arrays>
struct DigitOf {
  using Bits = typename Arrays::Bits;

  Ranking<Bits> ranking;
  unsigned digit;

  __device__ unsigned operator()(RankOf<Bits> key) const {
    if constexpr (Arrays::has_floats) {
      return byte_of(rank_by_multiplying(ranking, static_cast<Bits>(key))) & 0xFF;
    } else {
      return (byte_of(key) ^ byte_of(ranking.flip)) & 0xFF;
    }
  }

 private:
  [[nodiscard]] __device__ unsigned byte_of(std::uint64_t word) const {
    return __byte_perm(static_cast<unsigned>(word), static_cast<unsigned>(word >> 32), digit);
  }
};

/// A tile's count for one bin, on which later tiles wait. Count and flags share a word, so relaxed
/// accesses suffice. It carries the number of its pass, so that one clearing serves all passes.
class TileStatus {
 public:
  TileStatus() = default;

  __device__ static TileStatus partial(unsigned digit, Count count) { return {digit, 0, count}; }
  __device__ static TileStatus inclusive(unsigned digit, Count count) { return {digit, 1, count}; }

  __device__ static TileStatus read(Count& word) {
    return TileStatus(Shared(word).load(cuda::std::memory_order_relaxed));
  }
  __device__ void publish(Count& word) const {
    Shared(word).store(word_, cuda::std::memory_order_relaxed);
  }

  [[nodiscard]] __device__ bool is_of(unsigned digit) const {
    return word_ >> (count_bits + 1) == digit + 1;
  }
  /// Whether it includes all earlier tiles, and all lower bins.
  [[nodiscard]] __device__ bool is_inclusive() const { return ((word_ >> count_bits) & 1) != 0; }
  [[nodiscard]] __device__ Count count() const { return word_ & ((Count{1} << count_bits) - 1); }

 private:
  using Shared = cuda::atomic_ref<Count, cuda::thread_scope_device>;
  static constexpr int count_bits = 56;

  __device__ explicit TileStatus(Count word) : word_(word) {}
  __device__ TileStatus(unsigned digit, unsigned flag, Count count)
      : word_(count | (Count{(2U * (digit + 1)) + flag} << count_bits)) {}

  Count word_;
};

/// One tile in one pass.
template <class Arrays>
struct PassTask {
  std::size_t first;        ///< The index of its first key.
  const Count* bin_starts;  ///< Null unless it is the first of its segment.
  unsigned tile;
  unsigned size;  ///< 0 if its segment has no such pass.
  std::uint32_t column;
  std::size_t rest;  ///< The segment's keys from its first on.
  From from;
  bool to_alternate;
  DigitOf<Arrays> digit_of;

  __device__ static PassTask of(const Arrays& arrays,
                                const RadixState<typename Arrays::Bits>& state,
                                const TileOwner& owner, RadixPlan plan, unsigned tile,
                                unsigned pass) {
    unsigned digits_left = plan.digits;
#pragma unroll 1
    for (unsigned done = 0; done < pass; ++done) {
      digits_left &= digits_left - 1;
    }
    if (digits_left == 0) {
      return {};
    }
    const unsigned digit = lowest_bit(digits_left);
    const bool to_alternate = (plan.leaves_buckets ? pass : popcount(digits_left)) % 2 == 0;
    const From written = to_alternate ? From::output : From::alternate;
    PassTask task{0,
                  nullptr,
                  0,
                  0,
                  0,
                  0,
                  pass == 0 ? From::input : written,
                  to_alternate,
                  {arrays.ranking, digit}};
    task.move_to(tile, owner, state.tile_items);
    task.bin_starts =
        tile == owner.first_tile ? state.of_segments[owner.number].bins[digit] : nullptr;
    return task;
  }

  /// A later tile of the same segment and pass.
  __device__ void move_to(unsigned number, const TileOwner& owner, unsigned tile_items) {
    const std::size_t before = std::size_t{number - owner.first_tile} * tile_items;
    first = owner.segment.begin + before;
    bin_starts = nullptr;
    tile = number;
    rest = owner.segment.length - before;
    size = static_cast<unsigned>(min(rest, std::size_t{tile_items}));
    column = static_cast<std::uint32_t>(before);
  }
};

/// A block's shared memory.
template <class Arrays, unsigned items>
struct RadixTile {
  static constexpr unsigned warps = digit_bins / warp_threads;
  static constexpr unsigned items_per_thread = items;
  static constexpr unsigned size = digit_bins * items_per_thread;
  /// Small tiles all start at once, and so have far to look.
  static constexpr unsigned look_back = items <= 16 ? 8 : 2;

  union {
    typename Arrays::Bits keys[size];
    typename Arrays::Value values[size];
  };
  union {
    /// A warp's counts at first, and then the slots of its next keys.
    alignas(16) unsigned of_warps[warps][digit_bins];
    /// Those of each thread's stored keys, four to a word, for their values. It spares registers.
    unsigned bins_of_keys[Arrays::has_values ? (items + 3) / 4 : 1][digit_bins];
  };
  Count slot_to_index[digit_bins];
};

template <class Arrays, class Tile>
class RadixPass {
  using Bits = typename Arrays::Bits;
  using Value = typename Arrays::Value;

 public:
  /// The task is in shared memory, which spares registers.
  __device__ RadixPass(const Arrays& arrays, const RadixState<Bits>& state,
                       const PassTask<Arrays>& task)
      : arrays_(arrays),
        state_(state),
        task_(task),
        digit_of_{arrays.ranking, task.digit_of.digit} {}

  /// Tiles are handed out in order, so a block waits only for blocks that are running.
  __device__ __forceinline__ void run() const { sort_tile({task_.tile, task_.size}); }

 private:
  struct Taken {
    unsigned number;
    unsigned size;
  };

  using Keys = RankOf<Bits>[Tile::items_per_thread];

  __device__ static Tile& shared() { return shared_as<Tile>(); }

  /// A warp has neighbouring slots of the tile, and takes 32 at a time.
  __device__ static unsigned own_slot(unsigned step) {
    return (((BlockTeam::warp() * Tile::items_per_thread) + step) * warp_threads) +
           WarpTeam::member();
  }

  [[nodiscard]] __device__ Count& word_of(unsigned tile) const {
    return state_.of_tiles[(std::size_t{tile} * digit_bins) + threadIdx.x];
  }

  __device__ __forceinline__ void sort_tile(Taken tile) const {
    // Padding goes to the end of the last bin.
    Keys keys;
    load(keys, arrays_.keys, tile, arrays_.ranking.best());
    const bool has_keys = WarpTeam::any(own_slot(0) < tile.size);
    count_by_warp(keys, has_keys);
    __syncthreads();

    // Some block will soon take that tile. Values leave L2 no room for this.
    if (!Arrays::has_values && threadIdx.x == 0 &&
        task_.rest >= ((gridDim.x / 2) + 1) * Tile::size) {
      prefetch_bulk(arrays_.keys.in_array(task_.from) + task_.first + (gridDim.x / 2 * Tile::size),
                    Tile::size * sizeof(Bits));
    }
    // Publish the tile's count of this thread's bin early, so that later tiles need not wait.
    unsigned count = 0;
#pragma unroll
    for (const auto& of_warp : shared().of_warps) {
      count += of_warp[threadIdx.x];
    }
    if (task_.bin_starts == nullptr) {
      TileStatus::partial(digit_of_.digit, count).publish(word_of(tile.number));
    }
    // Scan over the bins, and within each over the warps, for each warp's first slot in each bin.
    const unsigned first_slot = BlockTeam::exclusive_sum(count);
    unsigned slot = first_slot;
#pragma unroll
    for (auto& of_warp : shared().of_warps) {
      slot += cuda::std::exchange(of_warp[threadIdx.x], slot);
    }
    __syncthreads();

    // Sort the tile in shared memory before looking back, which gives earlier tiles time.
    Packed<16, Tile::items_per_thread> slots;
    if (has_keys) {
      scatter_to_shared(keys, slots);
    }
    const Count before =
        task_.bin_starts != nullptr ? task_.bin_starts[threadIdx.x] : look_back(tile.number);
    TileStatus::inclusive(digit_of_.digit, before + count).publish(word_of(tile.number));
    shared().slot_to_index[threadIdx.x] = before - first_slot;
    __syncthreads();
    // With a constant size, a full tile needs no bounds checks.
    if (!CUBSCOPE_SELDOM(tile.size != Tile::size)) {
      store({tile.number, Tile::size}, slots);
    } else {
      store(tile, slots);
    }
  }

  template <class Held, class Item>
  __device__ __forceinline__ void load(Held (&held)[Tile::items_per_thread], Buffers<Item> buffers,
                                       Taken tile, Item padding) const {
    const Item* items = buffers.in_array(task_.from) + task_.first + own_slot(0);
#pragma unroll
    for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
      const bool is_real = tile.size == Tile::size || own_slot(i) < tile.size;
      held[i] = is_real ? items[std::size_t{i} * warp_threads] : padding;
    }
  }

  __device__ __forceinline__ void count_by_warp(const Keys& keys, bool has_keys) const {
    unsigned* counts = shared().of_warps[BlockTeam::warp()];
    clear_warp_counts(counts);
    if (has_keys) {
#pragma unroll
      for (const auto key : keys) {
        atomicAdd(counts + digit_of_(key), 1);
      }
    }
  }

  __device__ __forceinline__ void scatter_to_shared(
      const Keys& keys, Packed<16, Tile::items_per_thread>& slots) const {
    // With the same operands as when counting, the compiler would keep every digit, and spill.
    const DigitOf<Arrays> digit_of = task_.digit_of;
    unsigned* next_slots = shared().of_warps[BlockTeam::warp()];
#pragma unroll
    for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
      const unsigned slot = take_slot(next_slots, digit_of(keys[i]));
      shared().keys[slot] = static_cast<Bits>(keys[i]);
      if constexpr (Arrays::has_values) {
        slots.set(i, slot);
      }
    }
  }

  /// The index of the tile's first key in this thread's bin. It adds the partial counts of earlier
  /// tiles, reading several at a time, until one is inclusive, as that of a segment's first always
  /// is.
  [[nodiscard]] __device__ __forceinline__ Count look_back(unsigned tile) const {
    Count before = 0;
#pragma unroll 1
    for (unsigned tries = 0; tries < max_tries; ++tries) {
      TileStatus earlier[Tile::look_back];
#pragma unroll
      for (unsigned i = 0; i < Tile::look_back; ++i) {
        earlier[i] = TileStatus::read(word_of(max(tile, i + 1) - i - 1));
      }
#pragma unroll
      for (const TileStatus one : earlier) {
        if (!one.is_of(digit_of_.digit)) {
          break;
        }
        before += one.count();
        if (one.is_inclusive()) {
          return before;
        }
        --tile;
      }
    }
    __trap();
    return before;
  }

  __device__ __forceinline__ void load_values(Value (&values)[Tile::items_per_thread],
                                              Taken tile) const {
    if constexpr (Arrays::has_indices) {
      if (task_.from == From::input) {
#pragma unroll
        for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
          values[i] = arrays_.value_at(0, task_.column + own_slot(i));
        }
        return;
      }
    }
    load(values, arrays_.values, tile, Value{});
  }

  /// The values arrive while the keys leave, and then take their place.
  __device__ __forceinline__ void store(Taken tile,
                                        const Packed<16, Tile::items_per_thread>& slots) const {
    if constexpr (Arrays::has_values) {
      Value values[Tile::items_per_thread];
      load_values(values, tile);
      unsigned four_bins = 0;
      store_staged(shared().keys, arrays_.keys, tile, [&](unsigned step, Bits key) {
        const unsigned bin = digit_of_(key);
        four_bins = (step % 4 == 0 ? 0 : four_bins) + (bin << (8 * (step % 4)));
        if (step % 4 == 3 || step + 1 == Tile::items_per_thread) {
          shared().bins_of_keys[step / 4][threadIdx.x] = four_bins;
        }
        return bin;
      });
      __syncthreads();
      if (tile.size == Tile::size || own_slot(0) < tile.size) {
#pragma unroll
        for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
          shared().values[slots[i]] = values[i];
        }
      }
      __syncthreads();
      store_staged(shared().values, arrays_.values, tile, [&](unsigned step, const Value&) {
        four_bins = step % 4 == 0 ? shared().bins_of_keys[step / 4][threadIdx.x] : four_bins;
        return (four_bins >> (8 * (step % 4))) & 0xFF;
      });
    } else {
      store_staged(shared().keys, arrays_.keys, tile,
                   [&](unsigned, Bits key) { return digit_of_(key); });
    }
  }

  template <class Item, class BinOf>
  __device__ __forceinline__ void store_staged(const Item* staged, Buffers<Item> buffers,
                                               Taken tile, BinOf bin_of) const {
    if (tile.size != Tile::size && own_slot(0) >= tile.size) {
      return;
    }
    Item* const out =
        optimization_barrier_global(buffers.before(task_.to_alternate ? 1 : 0) + own_slot(0));
#pragma unroll
    for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
      const Item item = staged[own_slot(i)];
      const unsigned bin = bin_of(i, item);
      if (tile.size == Tile::size || own_slot(i) < tile.size) {
        (out + shared().slot_to_index[bin])[std::size_t{i} * warp_threads] = item;
      }
    }
  }

  const Arrays& arrays_;
  const RadixState<Bits>& state_;
  const PassTask<Arrays>& task_;
  DigitOf<Arrays> digit_of_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
