#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "../common/scratch.hpp"
#include "../common/team.cuh"
#include "plan.hpp"
#include "select.cuh"
#include "span_filter.cuh"

// For a k too large for one block: a radix select over the whole GPU, with a block for each span of
// a row.
//
// 1. A kernel for each digit adds up the row's histogram, which narrows its window.
// 2. One counts the sure and the tied keys of each span and warp, once the window is settled.
// 3. One turns those counts into offsets, and writes the results in the order of the row.
//
// Only the first pass must read all of the input. No block waits for another of its kernel.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

// The planner gives each multiprocessor four spans. Hopper can take them all at once.
#if __CUDA_ARCH__ == 900
constexpr int resident_radix_blocks = 4;
#else
constexpr int resident_radix_blocks = 2;
#endif

/// Counts of keys: those that are taken for sure, and those that tie with the k-th best.
struct Tally {
  unsigned sure;
  unsigned tied;

  __device__ void add(Tally more) {
    sure += more.sure;
    tied += more.tied;
  }

  [[nodiscard]] __device__ Tally over_warp() const {
    return {WarpTeam::sum(sure), WarpTeam::sum(tied)};
  }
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
  Tally* of_warps;  ///< What each has found in the chunks that are already decided.
  FilterEntry* filter_entries;

  [[nodiscard]] __device__ Tally* of_block() const {
    return of_warps + (std::size_t{blockIdx.x} * radix_warps);
  }

  [[nodiscard]] __device__ Digit& digit(std::uint32_t row, int number) const {
    return of_rows[(std::size_t{row} * digits) + number];
  }

  /// The window once `known` digits are counted. Every block works it out, which is faster than a
  /// kernel in between. Leaves `histogram` clear, unless the window was settled already.
  __device__ Window<Rank> window_after(int known, std::uint32_t row, Bins* histogram) const {
    __shared__ ThresholdBin threshold;
    const Digit& last = digit(row, known - 1);
    Window<Rank> window = last.window;
    histogram[threadIdx.x] = last.histogram[threadIdx.x];
    // An empty row wants nothing.
    if (window.wanted != 0 && !window.settled()) {
      window.template narrow<BlockTeam>(window.template bin_shift<BlockTeam>(), histogram,
                                        threshold);
    }
    __syncthreads();
    return window;
  }
};

/// A block a row clears its histograms, and opens its first window to all ranks.
template <class Batch, class Bits = typename Batch::Bits>
__global__ void __launch_bounds__(radix_threads)
    clear_digits_kernel(Batch batch, RadixState<Bits> state) {
  let_next_kernel_start();
  for (int number = 0; number < state.digits; ++number) {
    state.digit(blockIdx.x, number).histogram[threadIdx.x] = {};
  }
  if (threadIdx.x == 0) {
    const std::uint32_t k = min(batch.k, batch.row(blockIdx.x).size);
    state.digit(blockIdx.x, 0).window = {0, static_cast<Bits>(~Bits{0}), k};
  }
}

/// Padding is left out, as it could take a count to 2^32.
template <class Bits>
__device__ void count_chunk(const Chunk<Bits>& chunk, const Window<RankOf<Bits>>& window,
                            Bins* histogram) {
  const int shift = window.template bin_shift<BlockTeam>();
  if (chunk.real == chunk.whole) {
    return window.template count<BlockTeam>(chunk.ranks, shift, histogram);
  }
  for (unsigned i = 0; i < chunk.size; ++i) {
    if (((chunk.real >> i) & 1) != 0) {
      window.template count<BlockTeam>({chunk.ranks[i]}, shift, histogram);
    }
  }
}

/// Neighbouring threads take neighbouring bins, so that their atomics travel together.
__device__ inline void add_histogram(Bins* of_row, const Bins* of_block) {
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < radix_threads * Bins::size; bin += radix_threads) {
    if (const unsigned count = of_block[bin / Bins::size].items[bin % Bins::size]) {
      atomicAdd(&of_row[bin / Bins::size].items[bin % Bins::size], count);
    }
  }
}

/// Reads every key, counts its leading digit, and notes each chunk's best for the next pass.
template <class Batch, class Bits = typename Batch::Bits>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    count_first_digit_kernel(Batch batch, Plan plan, RadixState<Bits> state) {
  __shared__ Bins histogram[radix_threads];
  histogram[threadIdx.x] = {};
  __syncthreads();
  // It reads only what was there before the call, so it need not wait for the clearing yet.
  const SpanFilter<Batch> filter(batch, plan, state.filter_entries);
  const Window<RankOf<Bits>> everything{0, static_cast<Bits>(~Bits{0}), 0};
  filter.read_all([&](const Chunk<Bits>& chunk) { count_chunk(chunk, everything, histogram); });
  if (threadIdx.x < radix_warps) {
    state.of_block()[threadIdx.x] = {};
  }
  wait_for_previous_kernel();
  let_next_kernel_start();
  add_histogram(state.digit(filter.row, 0).histogram, histogram);
}

/// Counts the undecided chunks' keys within the window that the digits before `number` leave. A
/// chunk that has none there is decided, and its keys above the window join the warp's tally.
template <class Batch, class Bits = typename Batch::Bits>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    count_digit_kernel(Batch batch, Plan plan, RadixState<Bits> state, int number) {
  __shared__ Bins histogram[radix_threads];
  wait_for_previous_kernel();
  let_next_kernel_start();
  const SpanFilter<Batch> filter(batch, plan, state.filter_entries);
  const auto window = state.window_after(number, filter.row, histogram);
  auto& digit = state.digit(filter.row, number);
  if (filter.span == 0 && threadIdx.x == 0) {
    digit.window = window;
  }
  // The second pass always runs, since it turns the chunks' prefixes into masks.
  if (window.settled() && number != 1) {
    return;
  }

  unsigned sure = 0;
  filter.read_undecided(number == 1, window.low, [&](const Chunk<Bits>& chunk) -> ChunkMasks {
    if (window.holds_any(chunk.ranks)) {
      count_chunk(chunk, window, histogram);
      return {1, 0};
    }
    unsigned above = 0;
    for (const auto rank : chunk.ranks) {
      above += rank > window.high ? 1 : 0;
    }
    sure += above;
    return {0, above != 0};
  });
  sure = WarpTeam::sum(sure);
  if (WarpTeam::member() == 0 && sure != 0) {
    atomicAdd(&state.of_block()[BlockTeam::warp()].sure, sure);
  }
  add_histogram(digit.histogram, histogram);
}

/// The sum of the block's tallies. Once a kernel.
__device__ inline Tally block_total(Tally own) {
  __shared__ Tally total;
  if (threadIdx.x == 0) {
    total = {};
  }
  __syncthreads();
  own = own.over_warp();
  if (WarpTeam::member() == 0) {
    atomicAdd(&total.sure, own.sure);
    atomicAdd(&total.tied, own.tied);
  }
  __syncthreads();
  return total;
}

/// The window is settled after the last digit. This decides the chunks that are left, and completes
/// the tally of each warp and span.
template <class Batch, class Bits = typename Batch::Bits>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    tally_spans_kernel(Batch batch, Plan plan, RadixState<Bits> state) {
  __shared__ Bins histogram[radix_threads];
  wait_for_previous_kernel();
  let_next_kernel_start();
  const SpanFilter<Batch> filter(batch, plan, state.filter_entries);
  Tally& of_warp = state.of_block()[BlockTeam::warp()];
  Tally tally = WarpTeam::member() == 0 ? of_warp : Tally{};
  const auto window = state.window_after(state.digits, filter.row, histogram);
  filter.read_undecided(false, window.low, [&](const Chunk<Bits>& chunk) -> ChunkMasks {
    const Marks marks = chunk.marks(window);
    tally.add({popcount(marks.sure), popcount(marks.tied)});
    return {0, marks.counts() != 0};
  });
  if (const Tally sum = tally.over_warp(); WarpTeam::member() == 0) {
    of_warp = sum;
  }
  tally = block_total(tally);
  if (threadIdx.x == 0) {
    state.of_spans[blockIdx.x] = tally;
  }
}

/// Each warp writes its results after those of all earlier warps of the row. Ties are taken in that
/// order too, so they go to the lowest indices.
template <class Batch, class Bits = typename Batch::Bits>
__global__ void __launch_bounds__(radix_threads, resident_radix_blocks)
    write_taken_kernel(Batch batch, Plan plan, RadixState<Bits> state) {
  __shared__ Bins histogram[radix_threads];
  __shared__ std::uint32_t of_warps[radix_warps][SpanFilter<Batch>::step_keys];
  const unsigned lane = WarpTeam::member();
  wait_for_previous_kernel();
  const SpanFilter<Batch> filter(batch, plan, state.filter_entries);
  // Add up what the row's earlier spans, and this span's earlier warps, have found.
  const Tally of_earlier_warp = lane < BlockTeam::warp() ? state.of_block()[lane] : Tally{};
  Tally earlier{};
  for (unsigned other = blockIdx.x - filter.span + threadIdx.x; other < blockIdx.x;
       other += radix_threads) {
    earlier.add(state.of_spans[other]);
  }
  auto window = state.window_after(state.digits, filter.row, histogram);
  earlier = block_total(earlier);
  earlier.add(of_earlier_warp.over_warp());

  // Ties count only while the window wants more.
  const auto count_taken = [&](Tally tally) {
    const unsigned ties = min(tally.tied, window.wanted);
    window.wanted -= ties;
    return tally.sure + ties;
  };
  std::uint32_t slot = count_taken(earlier);
  std::uint32_t* positions = of_warps[BlockTeam::warp()];
  filter.mark_winners(window, [&](std::uint32_t first, Marks marks) {
    // Going by a list makes neighbouring lanes write neighbouring results.
    const unsigned counts = __shfl_sync(
        all_lanes, list_taken<WarpTeam>(window, marks, Chunk<Bits>::size, first, positions),
        warp_threads - 1);
    WarpTeam::sync();
    const unsigned taken = count_taken({counts & 0xFFFF, counts >> 16});
#pragma unroll 2
    for (unsigned i = lane; i < taken; i += warp_threads) {
      batch.write(filter.row, slot + i, __ldg(filter.source.keys + positions[i]), positions[i]);
    }
    WarpTeam::sync();
    slot += taken;
  });
  // The slots that a row of fewer than k keys leaves.
  batch.fill(filter.row,
             std::size_t{filter.source.size} + (filter.span * radix_threads) + threadIdx.x,
             std::size_t{plan.spans} * radix_threads);
}

/// `Planner::for_large_k` counts these parts.
template <class Bits>
RadixState<Bits> take_radix_state(Scratch& scratch, const Plan& plan, std::size_t rows) {
  using State = RadixState<Bits>;
  const std::size_t spans = rows * plan.spans;
  return {scratch.take<typename State::Digit>(rows * State::digits), scratch.take<Tally>(spans),
          scratch.take<Tally>(spans * radix_warps),
          scratch.take<FilterEntry>(rows * plan.row_steps * radix_threads)};
}

template <class Batch, class Bits = typename Batch::Bits>
cudaError_t select_large_k(const Batch& batch, const Plan& plan, const RadixState<Bits>& state,
                           cudaStream_t stream) {
  const std::size_t spans = std::size_t{batch.rows} * plan.spans;
  cudaError_t status =
      Launch{batch.rows, radix_threads, stream}(clear_digits_kernel<Batch>, batch, state);
  const Launch by_span{spans, radix_threads, stream, 0, Start::programmatic};
  const auto then = [&](auto kernel, auto... more) {
    status = status == cudaSuccess ? by_span(kernel, batch, plan, state, more...) : status;
  };
  then(count_first_digit_kernel<Batch>);
  for (int number = 1; number < RadixState<Bits>::digits; ++number) {
    then(count_digit_kernel<Batch>, number);
  }
  then(tally_spans_kernel<Batch>);
  then(write_taken_kernel<Batch>);
  return status;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
