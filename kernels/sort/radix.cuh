#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_scan.cuh>

#include "../common/architectures.hpp"
#include "../common/vector.cuh"
#include "plan.hpp"
#include "radix_pass.cuh"

// A least-significant-digit radix sort of a whole array. One read makes the histograms of all
// digits, and a scan turns them into the bins' starts. A kernel is then launched for each digit,
// and returns at once if its digit needs no pass, as where all keys agree in it.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned histogram_threads = 512;

/// A key of one byte gets a second digit, in which all agree: a sort in place needs two passes.
template <class Arrays>
constexpr unsigned digits_of = std::max<unsigned>(sizeof(typename Arrays::Bits), 2);

/// Calls `visit` for the share of the keys that falls to one `thread` of so many.
template <class Bits, class Visit>
__device__ __forceinline__ void for_each_key(const Bits* keys, std::size_t n, std::size_t thread,
                                             std::size_t threads, Visit visit) {
  constexpr unsigned width = Vector<Bits>::size;
  const std::size_t head = min(-reinterpret_cast<std::uintptr_t>(keys) % 16 / sizeof(Bits), n);
  const std::size_t vectors = (n - head) / width;
  const auto* aligned = reinterpret_cast<const Vector<Bits>*>(keys + head);
  constexpr unsigned in_flight = 4;
  // From the end, which leaves in L2 the keys that the first pass starts with.
  for (std::size_t first = thread; first < vectors; first += in_flight * threads) {
    Vector<Bits> loaded[in_flight];
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      if (first + (i * threads) < vectors) {
        loaded[i] = aligned[vectors - 1 - first - (i * threads)];
      }
    }
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      if (first + (i * threads) < vectors) {
#pragma unroll
        for (const Bits key : loaded[i].items) {
          visit(key);
        }
      }
    }
  }
  // The keys before the first whole vector and after the last.
  if (thread < n - (vectors * width)) {
    visit(keys[thread < head ? thread : thread + (vectors * width)]);
  }
}

/// Each block counts all digits of its keys in shared memory, and adds them to `state.digits`,
/// which starts as zeros. It also clears the tiles' status words.
template <class Arrays>
__global__ void __launch_bounds__(histogram_threads)
    histogram_kernel(Arrays arrays, RadixState state) {
  using Bits = typename Arrays::Bits;
  constexpr unsigned digits = digits_of<Arrays>;
  // Lanes that count in different copies never meet in a bank.
  constexpr unsigned copies = 32 / digits;
  __shared__ unsigned counts[digits][digit_bins][copies];
  let_next_kernel_start();
  for (unsigned i = threadIdx.x; i < digits * digit_bins * copies; i += histogram_threads) {
    (&counts[0][0][0])[i] = 0;
  }
  __syncthreads();
  const auto count = [&](Bits key) {
#pragma unroll
    for (unsigned digit = 0; digit < digits; ++digit) {
      const unsigned bin = DigitOf<Arrays>{arrays.ranking, digit}(key);
      atomicAdd(&counts[digit][bin][threadIdx.x % copies], 1);
    }
  };

  const std::size_t thread = (std::size_t{blockIdx.x} * histogram_threads) + threadIdx.x;
  const std::size_t threads = std::size_t{gridDim.x} * histogram_threads;
  for_each_key(arrays.keys.in, state.n, thread, threads, count);
  for (std::size_t i = thread; i < std::size_t{state.tiles} * digit_bins; i += threads) {
    state.of_tiles[i] = 0;
  }

  __syncthreads();
  for (unsigned i = threadIdx.x; i < digits * digit_bins; i += histogram_threads) {
    // Threads start at different copies, to avoid bank conflicts.
    Count sum = 0;
    for (unsigned copy = 0; copy < copies; ++copy) {
      sum += counts[i / digit_bins][i % digit_bins][(copy + (i * copies / 32)) % copies];
    }
    if (sum != 0) {
      atomicAdd(&state.digits[i / digit_bins].bins[i % digit_bins], sum);
    }
  }
}

/// A block a digit turns its counts into the indices at which the bins start.
template <class = void>
__global__ void __launch_bounds__(digit_bins) scan_bins_kernel(RadixState state) {
  using Scan =
      CUB_NS_QUALIFIER::BlockScan<Count, digit_bins, CUB_NS_QUALIFIER::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  let_next_kernel_start();
  wait_for_previous_kernel();
  DigitCounts& digit = state.digits[blockIdx.x];
  const Count count = digit.bins[threadIdx.x];
  Scan(storage).ExclusiveSum(count, digit.bins[threadIdx.x]);
  if (count == state.n) {
    digit.all_agree = true;
  }
}

/// Only the device knows which digits get a pass. Every block works that out from the same flags,
/// so all agree on which array each pass reads and writes.
template <class Arrays, class Tile>
__global__ void __launch_bounds__(digit_bins, 2)
    radix_pass_kernel(const __grid_constant__ Arrays arrays,
                      const __grid_constant__ RadixState state, unsigned digit) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  unsigned differing = 0;
#pragma unroll
  for (unsigned other = 0; other < digits_of<Arrays>; ++other) {
    differing |= state.digits[other].all_agree ? 0 : 1U << other;
  }
  const unsigned passes = digits_with_passes(differing, state.in_place);
  if (((passes >> digit) & 1) != 0) {
    RadixPass<Arrays, Tile>(arrays, state, digit, passes).run();
  }
}

template <class Arrays>
constexpr std::size_t widest_item =
    std::max(sizeof(typename Arrays::Bits), sizeof(typename Arrays::Value));

template <class Arrays, bool is_small>
using RadixTileOf = RadixTile<Arrays, radix_items(widest_item<Arrays>, is_small)>;

template <class Arrays>
RadixState take_radix_state(Scratch& scratch, const Arrays& arrays, std::size_t n) {
  return {n, 0, arrays.overlap(n) == Overlap::in_place,
          scratch.take<DigitCounts>(digits_of<Arrays>),
          scratch.take<Count>(max_radix_tiles(n, widest_item<Arrays>) * digit_bins)};
}

template <class Tile, class Arrays>
cudaError_t radix_sort_in(const Arrays& arrays, RadixState state, cudaStream_t stream) {
  constexpr unsigned digits = digits_of<Arrays>;
  static_assert(sizeof(Tile) + 1024 <= min_shared_bytes);
  state.tiles = static_cast<unsigned>(divide_up(state.n, Tile::size));
  const auto pass = radix_pass_kernel<Arrays, Tile>;
  Launch counting{divide_up(state.n * digits, std::size_t{32} * histogram_threads),
                  histogram_threads, stream};
  const Launch by_digit{digits, digit_bins, stream, 0, Start::programmatic};
  Launch by_tile{state.tiles, digit_bins, stream, sizeof(Tile), Start::programmatic};
  cudaError_t status = cudaSuccess;
  const auto then = [&](auto step) { status = status == cudaSuccess ? step() : status; };
  then([&] { return fit_to_device(counting, histogram_kernel<Arrays>); });
  then([&] { return fit_to_device(by_tile, pass); });
  then([&] { return cudaMemsetAsync(state.digits, 0, digits * sizeof(DigitCounts), stream); });
  then([&] { return counting(histogram_kernel<Arrays>, arrays, state); });
  then([&] { return by_digit(scan_bins_kernel<>, state); });
  for (unsigned digit = 0; digit < digits; ++digit) {
    then([&] { return by_tile(pass, arrays, state, digit); });
  }
  return status;
}

/// It needs the alternate arrays.
template <class Arrays>
cudaError_t radix_sort(const Arrays& arrays, const RadixState& state, cudaStream_t stream) {
  Device device{};
  if (const cudaError_t status = describe_current(device)) {
    return status;
  }
  return takes_small_tiles(state.n, widest_item<Arrays>, device)
             ? radix_sort_in<RadixTileOf<Arrays, true>>(arrays, state, stream)
             : radix_sort_in<RadixTileOf<Arrays, false>>(arrays, state, stream);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
