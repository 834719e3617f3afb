#pragma once

#include <cstdint>

#include "launch.cuh"
#include "marks.cuh"
#include "plan.hpp"
#include "sieve.cuh"
#include "span.cuh"
#include "team.cuh"
#include "window.cuh"

// For a k too large for one block: a radix select over the whole GPU. It makes a pass for each
// digit, one to tally and one to write. Only the first two must read all of the input.

namespace cubscope::topk {

// The planner gives each multiprocessor four spans. Hopper can take them all at once.
#if __CUDA_ARCH__ == 900
constexpr int resident_radix_blocks = 4;
#else
constexpr int resident_radix_blocks = 2;
#endif

struct Tally {
  unsigned sure;
  unsigned tied;
};

/// The scratch.
template <class Bits>
struct RadixState {
  using Rank = RankOf<Bits>;
  static constexpr int digits = radix_digits(sizeof(Bits));

  struct Digit {
    Bins histogram[radix_threads];
    Window<Rank> window;  ///< The one that the histogram spans.
  };
  static_assert(sizeof(Digit) <= radix_digit_bytes);

  Digit* of_rows;  ///< `digits` for each.
  Tally* of_spans;
  std::uint8_t* sieves;

  [[nodiscard]] __device__ Digit& digit(std::uint32_t row, int number) const {
    return of_rows[(std::size_t{row} * digits) + number];
  }

  /// The window once `known` digits are counted. Every block works it out, which is faster than a
  /// kernel in between. Leaves `histogram` clear, unless the window was settled already.
  __device__ Window<Rank> window_after(int known, std::uint32_t row, Bins* histogram) const {
    __shared__ Crossing crossing;
    const Digit& last = digit(row, max(known - 1, 0));
    Window<Rank> window = last.window;
    histogram[threadIdx.x] = known == 0 ? Bins{} : last.histogram[threadIdx.x];
    if (known != 0 && !window.settled()) {
      window.template narrow<BlockTeam>(window.template bin_shift<BlockTeam>(), histogram,
                                        crossing);
    }
    __syncthreads();
    return window;
  }
};

template <class Bits>
__global__ void __launch_bounds__(radix_threads)
    clear_digits_kernel(RadixState<Bits> state, std::uint32_t k) {
  let_next_kernel_start();
  for (int number = 0; number < state.digits; ++number) {
    state.digit(blockIdx.x, number).histogram[threadIdx.x] = {};
  }
  if (threadIdx.x == 0) {
    state.digit(blockIdx.x, 0).window = {0, static_cast<Bits>(~Bits{0}), k};
  }
}

template <class Bits, class Index>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    count_digit_kernel(Batch<Bits, Index> batch, Plan plan, RadixState<Bits> state, int number) {
  __shared__ Bins histogram[radix_threads];
  const Span<Bits> span(batch, plan);
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Sieve<Bits> sieve(span, plan, state.sieves, number == 0);
  const auto window = state.window_after(number, span.row, histogram);
  auto& digit = state.digit(span.row, number);
  if (number != 0 && span.first_key == 0 && threadIdx.x == 0) {
    digit.window = window;
  }
  if (window.settled()) {
    return;
  }

  const int shift = window.template bin_shift<BlockTeam>();
  sieve.sift([&](const Piece<Bits>& piece) {
    if (window.holds_any(piece.ranks)) {
      // Padding is left out, as it could take a count to 2^32.
      for (unsigned i = 0; i < piece.size; ++i) {
        if (i < piece.real) {
          window.template count<BlockTeam>({piece.ranks[i]}, shift, histogram);
        }
      }
    }
    return piece.reaches(window.low);
  });
  __syncthreads();
  // Neighbouring threads take neighbouring bins, so that their atomics travel together.
  for (unsigned bin = threadIdx.x; bin < radix_threads * Bins::size; bin += radix_threads) {
    if (const unsigned count = histogram[bin / Bins::size].items[bin % Bins::size]) {
      atomicAdd(&digit.histogram[bin / Bins::size].items[bin % Bins::size], count);
    }
  }
}

/// The sum of the block's tallies. Once a kernel.
__device__ inline Tally block_total(Tally own) {
  __shared__ Tally total;
  if (threadIdx.x == 0) {
    total = {};
  }
  __syncthreads();
  own = {WarpTeam::sum(own.sure), WarpTeam::sum(own.tied)};
  if (WarpTeam::member() == 0) {
    atomicAdd(&total.sure, own.sure);
    atomicAdd(&total.tied, own.tied);
  }
  __syncthreads();
  return total;
}

template <class Bits, class Index>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    tally_spans_kernel(Batch<Bits, Index> batch, Plan plan, RadixState<Bits> state) {
  __shared__ Bins histogram[radix_threads];
  const Span<Bits> span(batch, plan);
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Sieve<Bits> sieve(span, plan, state.sieves, false);
  const auto window = state.window_after(state.digits, span.row, histogram);
  Tally tally{};
  sieve.sift([&](const Piece<Bits>& piece) {
    const Marks marks = piece.marks(window);
    tally = {tally.sure + count_of(marks.sure), tally.tied + count_of(marks.tied)};
    return marks.counts() != 0;
  });
  tally = block_total(tally);
  if (threadIdx.x == 0) {
    state.of_spans[blockIdx.x] = tally;
  }
}

template <class Bits, class Index>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    write_taken_kernel(Batch<Bits, Index> batch, Plan plan, RadixState<Bits> state) {
  __shared__ Bins histogram[radix_threads];
  __shared__ std::uint32_t positions[Sieve<Bits>::tile_keys];
  __shared__ unsigned tile_counts;
  const Span<Bits> span(batch, plan);
  wait_for_previous_kernel();
  const Sieve<Bits> sieve(span, plan, state.sieves, false);
  Tally earlier{};
  for (unsigned other = (span.row * plan.spans) + threadIdx.x; other < blockIdx.x;
       other += radix_threads) {
    earlier.sure += state.of_spans[other].sure;
    earlier.tied += state.of_spans[other].tied;
  }
  auto window = state.window_after(state.digits, span.row, histogram);
  earlier = block_total(earlier);

  const auto count_taken = [&](Tally tally) {
    const unsigned ties = min(tally.tied, window.wanted);
    window.wanted -= ties;
    return tally.sure + ties;
  };
  std::uint32_t slot = count_taken(earlier);
  sieve.mark_tiles(window, [&](std::uint32_t first, Marks marks) {
    // Going by a list makes neighbouring threads write neighbouring results.
    const unsigned counts = list_taken<BlockTeam>(window, marks, first, positions);
    if (threadIdx.x == radix_threads - 1) {
      tile_counts = counts;
    }
    __syncthreads();
    const unsigned taken = count_taken({tile_counts & 0xFFFF, tile_counts >> 16});
    for (unsigned i = threadIdx.x; i < taken; i += radix_threads) {
      batch.write(span.row, slot + i, span.source.keys[positions[i]],
                  span.first_key + positions[i]);
    }
    slot += taken;
  });
}

template <class Bits, class Index>
cudaError_t select_large_k(const Batch<Bits, Index>& batch, const Plan& plan, void* scratch,
                           cudaStream_t stream) {
  using State = RadixState<Bits>;
  auto* digits = static_cast<decltype(State::of_rows)>(scratch);
  auto* tallies = reinterpret_cast<Tally*>(digits + (std::size_t{batch.rows} * State::digits));
  const std::size_t spans = std::size_t{batch.rows} * plan.spans;
  const State state{digits, tallies, reinterpret_cast<std::uint8_t*>(tallies + spans)};

  cudaError_t status =
      Launch{batch.rows, radix_threads, stream}(clear_digits_kernel<Bits>, state, batch.k);
  const Launch by_span{spans, radix_threads, stream, 0, true};
  const auto then = [&](auto kernel, auto... more) {
    status = status == cudaSuccess ? by_span(kernel, batch, plan, state, more...) : status;
  };
  for (int number = 0; number < State::digits; ++number) {
    then(count_digit_kernel<Bits, Index>, number);
  }
  if (plan.spans > 1) {
    then(tally_spans_kernel<Bits, Index>);
  }
  then(write_taken_kernel<Bits, Index>);
  return status;
}

}  // namespace cubscope::topk
