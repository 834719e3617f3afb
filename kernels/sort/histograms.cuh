#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>
#include <cuda/std/bit>

#include "../common/architectures.hpp"
#include "../common/vector.cuh"
#include "radix_pass.cuh"
#include "radix_state.cuh"

// The first kernel of a radix sort. One read makes a segment's histograms of all digits, and a
// sample shows how many of the leading digits tell its keys apart. The block that ends a segment
// plans it.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned histogram_threads = 512;
constexpr int resident_histograms = 2;

/// Calls `visit` for the share of the keys that falls to one `block` of so many.
template <class Bits, class Visit>
__device__ __forceinline__ void for_each_key(const Bits* keys, std::size_t n, unsigned block,
                                             unsigned blocks, Visit visit) {
  constexpr unsigned width = Vector<Bits>::size;
  constexpr unsigned in_flight = 4;
  constexpr unsigned round = in_flight * histogram_threads;
  const std::size_t head = min(-reinterpret_cast<std::uintptr_t>(keys) % 16 / sizeof(Bits), n);
  const std::size_t vectors = (n - head) / width;
  // The keys before the first whole vector and after the last.
  if (block == 0 && threadIdx.x < n - (vectors * width)) {
    visit(keys[threadIdx.x < head ? threadIdx.x : threadIdx.x + (vectors * width)]);
  }
  // From the end, which leaves in L2 the keys that the first pass starts with.
  const auto* aligned = reinterpret_cast<const Vector<Bits>*>(keys + head);
#pragma unroll 1
  for (auto last = static_cast<std::int64_t>(vectors) - 1 - ((block * round) + threadIdx.x);
       last >= 0; last -= std::int64_t{blocks} * round) {
    const auto ahead = static_cast<unsigned>(min(last, std::int64_t{round}));
    Vector<Bits> loaded[in_flight];
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      loaded[i] = *(aligned + last - min(i * histogram_threads, ahead));
    }
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      if (i * histogram_threads <= ahead) {
#pragma unroll
        for (const Bits key : loaded[i].items) {
          visit(key);
        }
      }
    }
  }
}

template <class Bits>
struct HistogramMemory {
  /// Lanes that count in different copies never meet in a bank.
  static constexpr unsigned copies = 32 / digits_of<Bits>;

  struct Drawn {
    RankOf<Bits> rank;
    std::uint32_t low_index;
  };

  alignas(16) unsigned counts[digits_of<Bits>][digit_bins][copies];
  Drawn sample[histogram_threads];
  /// The block's, so that each takes one global atomic.
  unsigned collisions[max_digits];
  unsigned differing;
};

/// A block's work on a part of one segment.
template <class Arrays>
class Counting {
  using Bits = typename Arrays::Bits;
  using Memory = HistogramMemory<Bits>;
  static constexpr unsigned digits = digits_of<Bits>;

 public:
  __device__ Counting(const Arrays& arrays, const RadixState<Bits>& state, Memory& shared,
                      const TileOwner& owner)
      : arrays_(arrays),
        state_(state),
        shared_(shared),
        segment_(owner.segment),
        totals_(state.of_segments[owner.number]) {}

  /// The `n` keys from `column` on.
  __device__ __forceinline__ void run(std::size_t column, unsigned n) const {
    // A power of two, which fills whole warps.
    const unsigned drawn = state_.buckets.counts == nullptr
                               ? 0
                               : 1U << floor_log2(min(max(n / 128, 64U), histogram_threads));
    const std::size_t index = threadIdx.x < drawn ? draw(column) : 0;
    const Bits key = keys()[index];
    const Bits first_key = keys()[0];
    clear();
    count(column, n);
    shared_.sample[threadIdx.x] = {arrays_.rank_of(key), static_cast<std::uint32_t>(index)};
    __syncthreads();
    add_counts(first_key);
    // A pair for every eight keys, as far as the sample has them.
    const unsigned others =
        drawn == 0 ? 0
                   : min((n / (8 * histogram_threads)) + 1,
                         ((drawn / 2) - 1) >> highest_bit(histogram_threads >> highest_bit(drawn)));
    if (others != 0) {
      add_collisions(drawn, others);
    }
    __syncthreads();
    if (BlockTeam::any(BlockTeam::warp() == 0 && report(n, others * histogram_threads))) {
      plan();
    }
  }

 private:
  [[nodiscard]] __device__ const Bits* keys() const { return arrays_.keys.in + segment_.begin; }

  __device__ __forceinline__ void clear() const {
#pragma unroll
    for (unsigned i = 0; i < sizeof(shared_.counts) / sizeof(uint4); i += histogram_threads) {
      reinterpret_cast<uint4*>(shared_.counts)[i + threadIdx.x] = {};
    }
    if (threadIdx.x < max_digits) {
      shared_.collisions[threadIdx.x] = 0;
    } else if (threadIdx.x == max_digits) {
      shared_.differing = 0;
    }
    __syncthreads();
  }

  __device__ __forceinline__ void count(std::size_t column, unsigned n) const {
    // All blocks read a lone row together, in place of their own parts of it.
    const bool together = state_.is_lone_row();
    for_each_key(keys() + (together ? 0 : column), together ? segment_.length : n,
                 together ? blockIdx.x : 0, together ? gridDim.x : 1, [&](Bits key) {
                   const auto rank = Arrays::has_floats ? arrays_.rank_of(key) : key;
#pragma unroll
                   for (unsigned digit = 0; digit < digits; ++digit) {
                     const unsigned bin =
                         __byte_perm(static_cast<unsigned>(std::uint64_t{rank} >> (digit / 4 * 32)),
                                     0, 0x4440 + (digit % 4));
                     atomicAdd(&shared_.counts[digit][bin][threadIdx.x % Memory::copies], 1);
                   }
                 });
  }

  __device__ __forceinline__ void add_counts(Bits first_key) const {
    const unsigned bin = threadIdx.x % digit_bins;
    unsigned differing = 0;
#pragma unroll 1
    for (unsigned digit = threadIdx.x / digit_bins; digit < digits;
         digit += histogram_threads / digit_bins) {
      // Integers are counted by their own bytes.
      const unsigned counted =
          Arrays::has_floats ? bin : bin ^ DigitOf<Arrays>{arrays_.ranking, digit}(0);
      // Threads start at different copies, to avoid bank conflicts.
      Count sum = 0;
#pragma unroll
      for (unsigned copy = 0; copy < Memory::copies; ++copy) {
        sum +=
            shared_.counts[digit][counted][(copy + (bin * Memory::copies / 32)) % Memory::copies];
      }
      if (sum != 0) {
        atomicAdd(&totals_.bins[digit][bin], sum);
      }
      const bool differs = sum != 0 && bin != DigitOf<Arrays>{arrays_.ranking, digit}(first_key);
      differing |= WarpTeam::any(differs) ? 1U << digit : 0;
    }
    if (WarpTeam::member() == 0 && differing != 0) {
      atomicOr(&shared_.differing, differing);
    }
  }

  /// From anywhere in the segment, since neighbours may be more alike than others.
  [[nodiscard]] __device__ std::size_t draw(std::size_t column) const {
    std::uint64_t random = ((column * histogram_threads) + threadIdx.x + 1) * 0x9E3779B97F4A7C15U;
    random = (random ^ (random >> 32)) * 0xD6E8FEB86659FD93U;
    random = (random ^ (random >> 32)) * 0xD6E8FEB86659FD93U;
    return __umul64hi(random, segment_.length);
  }

  /// Each thread compares one of the `drawn` keys with so many `others`, fewer than 256.
  __device__ __forceinline__ void add_collisions(unsigned drawn, unsigned others) const {
    const auto own = shared_.sample[threadIdx.x & (drawn - 1)];
    const unsigned start = threadIdx.x + ((threadIdx.x >> highest_bit(drawn)) * others);
    // A byte for each digit: the pairs that agree down to it.
    typename Arrays::Rank agreeing = 0;
#pragma unroll 4
    for (unsigned distance = 1; distance <= others; ++distance) {
      const auto other = shared_.sample[(start + distance) & (drawn - 1)];
      const unsigned differing = (cuda::std::bit_width(own.rank ^ other.rank) + 7) / 8;
      if (own.low_index != other.low_index && differing < digits) {
        agreeing += static_cast<decltype(agreeing)>(0x0101010101010101U) << (8 * differing);
      }
    }
    unsigned of_lane = 0;
#pragma unroll
    for (unsigned digit = 0; digit < sizeof(agreeing); ++digit) {
      const unsigned sum = WarpTeam::sum(static_cast<std::uint8_t>(agreeing >> (8 * digit)));
      of_lane = digit == WarpTeam::member() ? sum : of_lane;
    }
    if (of_lane != 0) {
      atomicAdd(shared_.collisions + WarpTeam::member(), of_lane);
    }
  }

  /// A warp adds what the block has found. True in one lane if that completes the segment.
  [[nodiscard]] __device__ __forceinline__ bool report(unsigned n, unsigned pairs) const {
    const unsigned lane = WarpTeam::member();
    if (pairs != 0 && lane <= digits) {
      atomicAdd(lane < digits ? totals_.collisions + lane : &totals_.pairs,
                Count{lane < digits ? shared_.collisions[lane] : pairs});
    }
    __syncwarp();
    if (lane != 0) {
      return false;
    }
    atomicOr(&totals_.differing, shared_.differing);
    const cuda::atomic_ref<Count, cuda::thread_scope_device> counted(totals_.counted);
    return counted.fetch_add(n, cuda::std::memory_order_acq_rel) + n == segment_.length;
  }

  /// A warp a digit turns its counts into the indices at which the bins start.
  __device__ __forceinline__ void plan() const {
    if (threadIdx.x == histogram_threads - 1) {
      const RadixPlan plan =
          plan_passes(totals_.differing, state_.in_place, state_.small_tiles,
                      {totals_.collisions, totals_.pairs, segment_.length}, sizeof(Bits));
      totals_.plan = plan;
      const unsigned passes = popcount(plan.digits);
      atomicOr(&state_.progress->phases,
               ((1U << passes) - 1) | (plan.leaves_buckets ? RadixProgress::leaves_buckets : 0) |
                   (plan.leaves_buckets && passes > 1 ? RadixProgress::finds_buckets : 0));
    }
    if (BlockTeam::warp() < digits) {
      constexpr unsigned per_lane = digit_bins / warp_threads;
      Count* const own = totals_.bins[BlockTeam::warp()] + (WarpTeam::member() * per_lane);
      Count starts[per_lane];
      Count sum = 0;
#pragma unroll
      for (unsigned i = 0; i < per_lane; ++i) {
        starts[i] = sum;
        sum += own[i];
      }
      const Count before = segment_.begin + WarpTeam::exclusive_sum(sum);
#pragma unroll
      for (unsigned i = 0; i < per_lane; ++i) {
        own[i] = before + starts[i];
      }
    }
  }

  const Arrays& arrays_;
  const RadixState<Bits>& state_;
  Memory& shared_;
  Segment segment_;
  Histograms<Bits>& totals_;
};

/// Blocks take equal shares of all tiles, in units of `digit_bins` keys. They also clear the tiles'
/// status words.
template <class Arrays>
__global__ void __launch_bounds__(histogram_threads, resident_histograms)
    histogram_kernel(const __grid_constant__ Arrays arrays,
                     const __grid_constant__ RadixState<typename Arrays::Bits> state) {
  __shared__ HistogramMemory<typename Arrays::Bits> shared;
  wait_for_previous_kernel();
  let_next_kernel_start();
  const auto tiles = static_cast<unsigned>(state.listed());
  const unsigned tile_units = state.tile_items / digit_bins;
  // Of a lone row, every block has some.
  const auto units = static_cast<unsigned>(
      state.is_lone_row() ? divide_up(state.row_length, digit_bins) : tiles * tile_units);
  const unsigned share = units / gridDim.x;
  const unsigned longer = units % gridDim.x;
  const unsigned first = (blockIdx.x * share) + min(blockIdx.x, longer);
  const unsigned end = first + share + (blockIdx.x < longer ? 1 : 0);
  for (unsigned unit = first; unit < end;) {
    const TileOwner owner = state.owner_of(unit / tile_units);
    const std::size_t column = std::size_t{unit - (owner.first_tile * tile_units)} * digit_bins;
    if (column < owner.segment.length) {
      Counting<Arrays>(arrays, state, shared, owner)
          .run(column, static_cast<unsigned>(min(owner.segment.length - column,
                                                 std::size_t{end - unit} * digit_bins)));
    }
    unit = owner.end_tile * tile_units;
  }
#pragma unroll 1
  for (std::size_t i = (blockIdx.x * histogram_threads) + threadIdx.x;
       i < std::size_t{tiles} * digit_bins; i += std::size_t{gridDim.x} * histogram_threads) {
    state.of_tiles[i] = 0;
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
