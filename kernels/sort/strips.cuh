#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/hints.cuh"
#include "arrays.cuh"
#include "network.cuh"

// Between a tile's strips in global memory and in shared memory. A warp moves its strips one after
// another, an item a lane, so that the accesses coalesce wherever the segments lie.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

struct Segment {
  std::size_t begin = 0;
  std::size_t length = 0;
};

/// A segment's keys from `number * tile_keys` on. A short segment is its own only piece.
struct Piece {
  Segment segment;
  std::uint32_t number = 0;
  From from = From::input;

  [[nodiscard]] __device__ std::size_t column() const { return std::size_t{number} * tile_keys; }
  [[nodiscard]] __device__ unsigned length() const {
    return static_cast<unsigned>(min(segment.length - column(), std::size_t{tile_keys}));
  }
};

/// Where a thread's keys lie.
struct alignas(16) Strip {
  std::size_t begin;
  std::uint32_t length;
  std::uint32_t column;
};

struct StripMemory {
  Strip strips[tile_threads];
  SharedStrip staged[tile_threads];

  /// Slots number the words of `staged`.
  [[nodiscard]] __device__ std::uint32_t at(unsigned slot) const {
    return reinterpret_cast<const std::uint32_t*>(staged)[slot];
  }
};

class WarpStrips {
 public:
  /// The whole block makes these.
  __device__ WarpStrips(StripMemory& shared, const Team& team, const Piece& piece)
      : shared_(shared),
        first_(team.tid() - lane()),
        count_(team.warp_has_keys ? warp_threads : 0) {
    const unsigned before = team.member * strip_keys;
    // Each thread publishes where its strip lies, since the whole warp moves it.
    const std::size_t column = piece.column() + before;
    __syncthreads();
    shared.strips[team.tid()] = {piece.segment.begin + column,
                                 min(max(piece.length(), before) - before, strip_keys),
                                 static_cast<std::uint32_t>(column)};
    __syncwarp();
    const Strip own = strip(lane());
    is_dense_ = !WarpTeam::any(own.length != strip_keys ||
                               own.begin != strip(0).begin + (std::size_t{lane()} * strip_keys));
  }

  /// Stages `word_of` every `stride`-th item, and of `past_end` where a strip is not full.
  template <class Item, class WordOf>
  __device__ __forceinline__ void read(const Item* items, unsigned stride, Item past_end,
                                       WordOf word_of) const {
    constexpr unsigned in_flight = sizeof(Item) == 8 ? 16 : 32;
    const Item* of_lane = optimization_barrier_global(items + (lane() * stride));
    if (sizeof(Item) <= 4 && stride == 1 && is_dense_) {
      const Item* first = of_lane + strip(0).begin;
      Item loaded[warp_threads];
#pragma unroll
      for (unsigned i = 0; i < warp_threads; ++i) {
        loaded[i] = first[std::size_t{i} * strip_keys];
      }
#pragma unroll
      for (unsigned i = 0; i < warp_threads; ++i) {
        shared_.staged[first_ + i].words[lane()] = word_of(loaded[i]);
      }
      return;
    }
#pragma unroll 1
    for (unsigned done = 0; done != count_; done += in_flight) {
      Item loaded[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        const Strip one = strip(done + i);
        loaded[i] = lane() < one.length ? of_lane[one.begin * stride] : past_end;
      }
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        shared_.staged[first_ + done + i].words[lane()] = word_of(loaded[i]);
      }
    }
  }

  /// The way back: each of the warp's items becomes `item_at(its slot)`.
  template <class Item, class ItemAt>
  __device__ __forceinline__ void write(Item* items, unsigned stride, ItemAt item_at) const {
    constexpr unsigned in_flight = 8;
    Item* of_lane = optimization_barrier_global(items + (lane() * stride));
    if (sizeof(Item) <= 4 && stride == 1 && is_dense_) {
      Item* first = of_lane + strip(0).begin;
#pragma unroll 1
      for (unsigned done = 0; done != warp_threads;
           done += in_flight, first += std::size_t{in_flight} * strip_keys) {
        Item found[in_flight];
#pragma unroll
        for (unsigned i = 0; i < in_flight; ++i) {
          found[i] = item_at(((first_ + done + i) * strip_pitch) + lane());
        }
#pragma unroll
        for (unsigned i = 0; i < in_flight; ++i) {
          first[std::size_t{i} * strip_keys] = found[i];
        }
      }
      return;
    }
#pragma unroll 1
    for (unsigned done = 0; done != count_; done += in_flight) {
      Item found[in_flight];
      Strip strips[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        found[i] = item_at(((first_ + done + i) * strip_pitch) + lane());
        strips[i] = strip(done + i);
      }
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (lane() < strips[i].length) {
          of_lane[strips[i].begin * stride] = found[i];
        }
      }
    }
  }

 private:
  __device__ static unsigned lane() { return WarpTeam::member(); }

  /// In one load, whether or not the lane turns out to need its begin.
  [[nodiscard]] __device__ Strip strip(unsigned number) const {
    const auto words = reinterpret_cast<const ulonglong2*>(shared_.strips)[first_ + number];
    return {optimization_barrier(words.x), static_cast<std::uint32_t>(words.y), 0};
  }

  StripMemory& shared_;
  unsigned first_;  ///< The warp's first strip.
  unsigned count_;  ///< The strips to move: none if the warp has no keys.
  /// They are full and lie end to end, so that moving them needs no checks and no addresses.
  bool is_dense_ = false;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
