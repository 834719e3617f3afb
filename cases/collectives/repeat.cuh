#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "cases/collectives/tiled_problems.hpp"

// Times a collective on items that are already in registers. A kernel loads its tiles, repeats the
// collective on them and stores the last result; the same kernel with fewer repetitions is the
// baseline. With none it would wait for memory, which in the real launch other blocks' work hides.
//
// A `Collective<T, Tile>` has a `Storage`, and `apply(storage, items)` for a thread's items in a
// blocked arrangement. A reduction leaves its sum in the first item of the first thread.

namespace cubscope::collectives {

constexpr int warp_lanes = 32;

/// Which threads share a tile: a whole block, or logical warps side by side.
template <class Tile>
struct Groups {
  static constexpr bool are_warps = Tile::threads <= warp_lanes;
  static constexpr int block_threads = are_warps ? 128 : Tile::threads;
  /// A logical warp whose lanes are no power of two has a whole warp to itself.
  static constexpr int stride =
      are_warps && warp_lanes % Tile::threads != 0 ? warp_lanes : Tile::threads;
  static constexpr int in_block = block_threads / stride;

  __device__ static void synchronize() {
    if constexpr (are_warps) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }
};

struct Repeats {
  int count = 0;
  unsigned zero = 0;  ///< Which the compiler cannot know.
};

/// `item`, though it seems to depend on `earlier`, so that no repetition is hoisted or dropped.
template <class T>
__device__ T after(T earlier, T item, unsigned zero) {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  Bits earlier_bits = 0;
  Bits bits = 0;
  memcpy(&earlier_bits, &earlier, sizeof(T));
  memcpy(&bits, &item, sizeof(T));
  bits ^= earlier_bits & ((Bits{zero} << (8 * (sizeof(T) - 4))) | zero);
  memcpy(&item, &bits, sizeof(T));
  return item;
}

/// Each group of threads takes one tile, and applies the collective to it `repeats.count` times.
/// Every repetition has the same input, so the result is that of one. `padding` fills a partial
/// tile and must not change its result: 0 for a sum, the largest value for a sort.
template <class Collective, class T, class Tile, bool is_reduction, int unrolled>
__global__ void __launch_bounds__(Groups<Tile>::block_threads)
    repeat_collective(const T* in, T* out, std::size_t n, T padding, Repeats repeats) {
  using Group = Groups<Tile>;
  __shared__ typename Collective::Storage storage[Group::in_block];
  const unsigned group = threadIdx.x / Group::stride;
  const unsigned thread = threadIdx.x % Group::stride;
  // The lanes that a logical warp of no power of two leaves over.
  if (thread >= Tile::threads) {
    return;
  }
  const std::size_t tile = (std::size_t{blockIdx.x} * Group::in_block) + group;
  const std::size_t first = (tile * Tile::size) + (std::size_t{thread} * Tile::items);
  T loaded[Tile::items];
  T items[Tile::items];
  for (int i = 0; i < Tile::items; ++i) {
    items[i] = loaded[i] = first + i < n ? in[first + i] : padding;
  }

  // A short collective would otherwise be timed with the loop's own instructions.
#pragma unroll(unrolled)
  for (int repetition = 0; repetition < repeats.count; ++repetition) {
    // Each starts from the loaded items: sorted ones would meet other bank conflicts.
    const T sum = items[0];
    for (int i = 0; i < Tile::items; ++i) {
      items[i] = after(is_reduction ? sum : items[i], loaded[i], repeats.zero);
    }
    Collective::apply(storage[group], items);
    Group::synchronize();  // The next repetition uses the same storage.
  }

  if constexpr (is_reduction) {
    if (thread == 0 && first < n) {
      out[tile] = items[0];
    }
  } else {
    for (int i = 0; i < Tile::items; ++i) {
      if (first + i < n) {
        out[first + i] = items[i];
      }
    }
  }
}

/// A variant's whole job.
template <template <class, class> class Collective, class P>
void measure(P& problem, Trial& trial) {
  constexpr bool sorts = std::is_base_of_v<TileSorts, P>;
  constexpr bool reduces = std::is_base_of_v<TileSums<Summed::total>, P>;
  constexpr int in_baseline = sorts ? 4 : 64;
  constexpr int repetitions = sorts ? 8 : 128;
  P::Types::visit(problem.input.type, [&]<class T>(T) {
    P::Tiles::visit(problem.tile, [&]<class Tile>(Tile) {
      using Group = Groups<Tile>;
      const auto blocks = static_cast<unsigned>((problem.tiles() - 1) / Group::in_block) + 1;
      constexpr int unrolled = sorts || Tile::items > 4 ? 1 : 4;
      const auto launch = [&](int count) {
        repeat_collective<Collective<T, Tile>, T, Tile, reduces, unrolled>
            <<<blocks, Group::block_threads, 0, trial.stream()>>>(
                problem.input.template as<T>(), problem.output.template as<T>(), problem.input.size,
                sorts ? std::numeric_limits<T>::max() : T{}, Repeats{count});
      };
      trial.measure([&] { launch(in_baseline + repetitions); },
                    {.baseline = [&] { launch(in_baseline); }, .repetitions = repetitions});
    });
  });
}

struct Ascending {
  template <class T>
  __device__ bool operator()(const T& left, const T& right) const {
    return left < right;
  }
};

}  // namespace cubscope::collectives
