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
#include "plan.hpp"

// One pass of a radix sort, by the method of Onesweep (arXiv 2206.01784): a block puts a tile in
// the order of one digit, and learns where each bin goes by a decoupled look-back at the tiles
// before it. A block has a thread for each bin.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

using Count = unsigned long long;

/// Takes one digit of a key's rank.
template <class Arrays>
struct DigitOf {
  using Bits = typename Arrays::Bits;

  Ranking<Bits> ranking;
  unsigned digit;

  __device__ unsigned operator()(RankOf<Bits> key) const {
    if constexpr (Arrays::has_floats) {
      return byte_of(ranking(static_cast<Bits>(key))) & 0xFF;
    } else {
      return (byte_of(key) ^ byte_of(ranking.flip)) & 0xFF;
    }
  }

 private:
  [[nodiscard]] __device__ unsigned byte_of(std::uint64_t word) const {
    return __byte_perm(static_cast<unsigned>(word), static_cast<unsigned>(word >> 32), digit);
  }
};

/// Of one digit, over all keys.
struct DigitCounts {
  Count bins[digit_bins];  ///< Their counts at first, and then the indices at which they start.
  unsigned next_tile;
  bool all_agree;
};

/// A tile's count for one bin, on which later tiles wait. Count and flags share a word, so relaxed
/// accesses suffice. It carries the number of its pass, so that one clearing serves all passes.
class TileStatus {
 public:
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

/// What the kernels of a radix sort tell each other through scratch.
struct RadixState {
  std::size_t n;
  unsigned tiles;
  bool in_place;
  DigitCounts* digits;
  Count* of_tiles;  ///< `digit_bins` for each.
};

/// A block's shared memory.
template <class Arrays, unsigned items>
struct RadixTile {
  static constexpr unsigned warps = digit_bins / warp_threads;
  static constexpr unsigned items_per_thread = items;
  static constexpr unsigned size = digit_bins * items_per_thread;

  union {
    typename Arrays::Bits keys[size];
    typename Arrays::Value values[size];
  };
  /// A warp's counts at first, and then the slots of its next keys.
  alignas(16) unsigned of_warps[warps][digit_bins];
  Count slot_to_index[digit_bins];
  unsigned number;
  DigitOf<Arrays> digit_of;
};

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

template <class Arrays, class Tile>
class RadixPass {
  using Bits = typename Arrays::Bits;
  using Value = typename Arrays::Value;

 public:
  /// `passes` has a bit for each digit that gets one.
  __device__ RadixPass(const Arrays& arrays, const RadixState& state, unsigned digit,
                       unsigned passes)
      : arrays_(arrays),
        state_(state),
        digit_of_{arrays.ranking, digit},
        passes_left_(popcount(passes >> digit)),
        is_first_(passes_left_ == popcount(passes)) {}

  /// Tiles are handed out in order, so a block waits only for blocks that are running.
  __device__ __forceinline__ void run() const {
    for (unsigned tile = take_tile(); tile < state_.tiles; tile = take_tile()) {
      const std::size_t rest = state_.n - (std::size_t{tile} * Tile::size);
      sort_tile({tile, static_cast<unsigned>(min(rest, std::size_t{Tile::size}))});
    }
  }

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

  /// Not before the last tile is stored: later tiles would wait for this one's counts meanwhile.
  [[nodiscard]] __device__ unsigned take_tile() const {
    __syncthreads();
    if (threadIdx.x == 0) {
      shared().number = atomicAdd(&state_.digits[digit_of_.digit].next_tile, 1);
      shared().digit_of = digit_of_;
    }
    __syncthreads();
    return shared().number;
  }

  __device__ __forceinline__ void sort_tile(Taken tile) const {
    // Padding goes to the end of the last bin.
    Keys keys;
    load(keys, arrays_.keys, tile, arrays_.ranking.best());
    count_by_warp(keys);
    __syncthreads();

    // Publish the tile's count of this thread's bin early, so that later tiles need not wait.
    unsigned count = 0;
#pragma unroll
    for (const auto& of_warp : shared().of_warps) {
      count += of_warp[threadIdx.x];
    }
    if (tile.number != 0) {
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
    scatter_to_shared(keys, slots);
    const Count before = tile.number == 0 ? state_.digits[digit_of_.digit].bins[threadIdx.x]
                                          : look_back(tile.number);
    TileStatus::inclusive(digit_of_.digit, before + count).publish(word_of(tile.number));
    shared().slot_to_index[threadIdx.x] = before - first_slot;
    __syncthreads();
    // With a constant size, a full tile needs no bounds checks.
    if (tile.size == Tile::size) {
      store({tile.number, Tile::size}, slots);
    } else {
      store(tile, slots);
    }
  }

  template <class Held, class Item>
  __device__ __forceinline__ void load(Held (&held)[Tile::items_per_thread], Buffers<Item> buffers,
                                       Taken tile, Item padding) const {
    const Item* items = (is_first_ ? buffers.in : buffers.before(passes_left_)) +
                        (std::size_t{tile.number} * Tile::size) + own_slot(0);
#pragma unroll
    for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
      const bool is_real = tile.size == Tile::size || own_slot(i) < tile.size;
      held[i] = is_real ? items[std::size_t{i} * warp_threads] : padding;
    }
  }

  __device__ __forceinline__ void count_by_warp(const Keys& keys) const {
    unsigned* counts = shared().of_warps[BlockTeam::warp()];
#pragma unroll
    for (unsigned i = 0; i < digit_bins / 4; i += warp_threads) {
      reinterpret_cast<uint4*>(counts)[i + WarpTeam::member()] = {};
    }
    __syncwarp();
#pragma unroll
    for (const auto key : keys) {
      atomicAdd(counts + digit_of_(key), 1);
    }
  }

  /// Keys with one digit take its slots in the order of their lanes, which keeps the sort stable.
  __device__ __forceinline__ void scatter_to_shared(
      const Keys& keys, Packed<16, Tile::items_per_thread>& slots) const {
    // With the same operands as when counting, the compiler would keep every digit, and spill.
    const DigitOf<Arrays> digit_of = shared().digit_of;
    unsigned* next_slots = shared().of_warps[BlockTeam::warp()];
    const unsigned lower_lanes = (1U << WarpTeam::member()) - 1;
    const unsigned higher_lanes = ~lower_lanes << 1;
#pragma unroll
    for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
      const unsigned bin = digit_of(keys[i]);
      const unsigned peers = match_any(bin);
      const unsigned slot = next_slots[bin] + popcount(peers & lower_lanes);
      __syncwarp();
      // The last of the peers moves the bin on.
      if ((peers & higher_lanes) == 0) {
        next_slots[bin] = slot + 1;
      }
      __syncwarp();
      shared().keys[slot] = static_cast<Bits>(keys[i]);
      if constexpr (Arrays::has_values) {
        slots.set(i, slot);
      }
    }
  }

  /// The index of the tile's first key in this thread's bin. It adds the partial counts of earlier
  /// tiles, reading two at a time, until one is inclusive, as the first tile's always is.
  [[nodiscard]] __device__ __forceinline__ Count look_back(unsigned tile) const {
    Count before = 0;
    for (unsigned tries = 0; tries < max_tries; ++tries) {
      const TileStatus earlier[] = {TileStatus::read(word_of(tile - 1)),
                                    TileStatus::read(word_of(max(tile, 2U) - 2))};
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

  /// The values arrive while the keys leave, and then take their place.
  __device__ __forceinline__ void store(Taken tile,
                                        const Packed<16, Tile::items_per_thread>& slots) const {
    if constexpr (Arrays::has_values) {
      Value values[Tile::items_per_thread];
      load(values, arrays_.values, tile, Value{});
      Packed<8, Tile::items_per_thread> bins;
      store_staged(shared().keys, arrays_.keys, tile, [&](unsigned step, Bits key) {
        const unsigned bin = digit_of_(key);
        bins.set(step, bin);
        return bin;
      });
      __syncthreads();
#pragma unroll
      for (unsigned i = 0; i < Tile::items_per_thread; ++i) {
        shared().values[slots[i]] = values[i];
      }
      __syncthreads();
      store_staged(shared().values, arrays_.values, tile,
                   [&](unsigned step, const Value&) { return bins[step]; });
    } else {
      store_staged(shared().keys, arrays_.keys, tile,
                   [&](unsigned, Bits key) { return digit_of_(key); });
    }
  }

  template <class Item, class BinOf>
  __device__ __forceinline__ void store_staged(const Item* staged, Buffers<Item> buffers,
                                               Taken tile, BinOf bin_of) const {
    Item* const out = optimization_barrier_global(buffers.before(passes_left_ - 1) + own_slot(0));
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
  const RadixState& state_;
  DigitOf<Arrays> digit_of_;
  unsigned passes_left_;
  bool is_first_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
