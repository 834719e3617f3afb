#pragma once

#include <cstdint>
#include <cuda/std/utility>

#include "../common/architectures.hpp"
#include "../common/launch.cuh"
#include "batch.cuh"
#include "maxima.cuh"
#include "plan.hpp"
#include "select.cuh"

// Top-k by the maxima of runs, as in Dr. Top-k (arXiv 2109.08219). Each stage keeps the k runs with
// the best maxima, and the next looks only at their parts; the last stage's runs are single keys.
// This is exact, since a key outside those runs loses to each of their k maxima. Runs stay in the
// order of the row, so ties go to the lowest index.
//
// Three routes share `descend`: a warp a row, a block a row, and a block a row after the whole GPU
// has stored the maxima.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

extern __shared__ Bins dynamic_shared[];

/// A team's part of shared memory, as `Planner::team_bytes` counts it.
template <class Team, class Rank>
struct TeamMemory {
  Bins* histogram;
  ThresholdBin* threshold;
  Rank* ranks;
  std::uint32_t* lists;

  __device__ TeamMemory(const Plan& plan, unsigned team_in_block)
      : histogram(dynamic_shared + (team_in_block * (plan.team_bytes / sizeof(Bins)))),
        threshold(reinterpret_cast<ThresholdBin*>(histogram + Team::size())),
        ranks(reinterpret_cast<Rank*>(threshold + 1)),
        lists(reinterpret_cast<std::uint32_t*>(ranks + plan.max_runs)) {}
};

/// Leaves the ranks of a stage's runs in `ranks`. Those of any stage but the first are the parts of
/// `parents`.
template <class Team, class Row, class Bits = typename Row::Bits>
__device__ void read_stage(const Stage& stage, const Row& input, const Bits* levels,
                           const std::uint32_t* parents, RankOf<Bits>* ranks) {
  constexpr int width_log2 = floor_log2(Vector<Bits>::size);
  const bool stored = levels != nullptr && stage.stored != 0;
  // Stored maxima and single keys need only be read. Other maxima are taken from the keys.
  if (stored || stage.run_log2 == 0) {
    const Row source = stored ? Row{levels + stage.offset, stage.stored, {}} : input;
    const WithinRuns within{parents, stage.fan_log2 - width_log2};
    const auto locate = [&](std::uint32_t number) {
      return stage.fan_log2 == 0 ? number : within(number);
    };
    read_ranks<Team>(source, stage.runs >> width_log2, locate, ranks);
    return;
  }
  const int lanes_log2 = stage.run_log2 - width_log2;
  const RunMaxima<Team, Row, RankOf<Bits>> maxima{input, lanes_log2, stage.runs, ranks};
  if (levels == nullptr && stage.fan_log2 == 0) {
    maxima.of_first();
  } else {
    maxima.of_located(WithinRuns{parents, stage.fan_log2 + lanes_log2});
  }
}

/// A short row needs only its own runs, and padding up to k.
template <class Bits>
__device__ Stage first_stage(const Plan& plan, std::uint32_t size, std::uint32_t k) {
  Stage stage = plan.stages[0];
  const std::uint32_t runs = max((size >> stage.run_log2) + 1, k);
  stage.runs = min(stage.runs, (runs + Vector<Bits>::size - 1) & -Vector<Bits>::size);
  return stage;
}

/// `position_of` maps a place among the `ranks` to one in the row.
template <class Team, class Batch, class PositionOf>
__device__ void write_kept(const Batch& batch, std::uint32_t row, const typename Batch::Row& input,
                           const typename Batch::Rank* ranks, const std::uint32_t* kept,
                           PositionOf position_of) {
  const auto write = [&](unsigned slot, typename Batch::Rank rank, std::uint32_t position) {
    const bool is_key = position < input.size;
    const auto key =
        is_key && batch.ranking.hides_key(rank) ? input.keys[position] : batch.ranking.key_of(rank);
    batch.write(row, slot, is_key ? key : batch.filler,
                is_key ? position : ~typename Batch::Index{0});
  };
  if (!batch.warp_can_order()) {
#pragma unroll 1
    for (unsigned slot = Team::member(); slot < batch.k; slot += Team::size()) {
      write(slot, ranks[kept[slot]], position_of(kept[slot]));
    }
  } else if (const unsigned lane = Team::member(); lane < warp_threads) {
    const std::uint32_t place = kept[min(lane, batch.k - 1)];
    const std::uint32_t position = position_of(place);
    if (const unsigned slot = slot_in_order(ranks[place], position, batch.k); lane < batch.k) {
      write(slot, ranks[place], position);
    }
  }
}

/// Finds a row's k best. `levels` has the row's stored maxima, if any.
template <class Team, class Batch>
__device__ void descend(const Batch& batch, const Plan& plan, std::uint32_t row,
                        const typename Batch::Bits* levels, unsigned team_in_block) {
  using Bits = typename Batch::Bits;
  using Rank = RankOf<Bits>;
  const TeamMemory<Team, Rank> memory(plan, team_in_block);
  memory.histogram[Team::member()] = {};
  const auto input = batch.row(row);
  std::uint32_t* kept = memory.lists;
  std::uint32_t* parents = memory.lists + batch.k;
  Window<Rank> bounds{};

#pragma unroll 1
  for (int index = 0;; ++index) {
    const Stage stage =
        index == 0 ? first_stage<Bits>(plan, input.size, batch.k) : plan.stages[index];
    read_stage<Team>(stage, input, levels, parents, memory.ranks);
    Team::sync();

    // List the k best of this stage's runs in `kept`.
    const Selection<Team, Rank> selection{reinterpret_cast<const Vector<Rank>*>(memory.ranks),
                                          stage.runs / Vector<Rank>::size};
    if (index == 0) {
      bounds = selection.bounds(batch.k);
    }
    Window<Rank> window = bounds;
    selection.settle(window, memory.histogram, *memory.threshold);
    selection.list(window, kept);
    // Each kept run has a part with its maximum, so the next stage's k-th best is no lower.
    bounds.low = window.low;
    Team::sync();

    const WithinRuns in_row{parents, stage.fan_log2};
    if (stage.run_log2 == 0) {
      return write_kept<Team>(batch, row, input, memory.ranks, kept, [&](std::uint32_t place) {
        return index == 0 ? place : in_row(place);
      });
    }
    // From places among the parents' parts to runs of the row.
    if (index != 0) {
#pragma unroll 1
      for (unsigned slot = Team::member(); slot < batch.k; slot += Team::size()) {
        kept[slot] = in_row(kept[slot]);
      }
      Team::sync();
    }
    cuda::std::swap(kept, parents);
  }
}

constexpr unsigned short_rows_per_block = 4;

/// A warp a row. Each warp has its own part of shared memory, so there is no barrier between them.
template <class Batch>
__global__ void __launch_bounds__(short_rows_per_block* warp_threads, 8)
    short_rows_kernel(const __grid_constant__ Batch batch, const __grid_constant__ Plan plan) {
  const unsigned warp = threadIdx.x / warp_threads;
  const std::uint32_t row = (blockIdx.x * short_rows_per_block) + warp;
  if (row < batch.rows) {
    descend<WarpTeam>(batch, plan, row, nullptr, warp);
  }
}

template <class Batch>
cudaError_t select_short_rows(const Batch& batch, const Plan& plan, cudaStream_t stream) {
  const Launch launch{divide_up(batch.rows, short_rows_per_block),
                      short_rows_per_block * warp_threads, stream,
                      std::size_t{short_rows_per_block} * plan.team_bytes};
  return launch(short_rows_kernel<Batch>, batch, plan);
}

/// A block a row, which it reads once in the first stage. It needs no scratch.
template <class Batch>
__global__ void __launch_bounds__(max_team_threads, 1)
    long_rows_kernel(const __grid_constant__ Batch batch, const __grid_constant__ Plan plan) {
  descend<BlockTeam>(batch, plan, blockIdx.x, nullptr, 0);
}

template <class Batch>
cudaError_t select_long_rows(const Batch& batch, const Plan& plan, const Device& device,
                             cudaStream_t stream) {
  const auto kernel = long_rows_kernel<Batch>;
  if (const cudaError_t status = allow_shared_memory(kernel, device.dynamic_shared_bytes())) {
    return status;
  }
  return Launch{batch.rows, plan.threads, stream, plan.team_bytes}(kernel, batch, plan);
}

/// The first kernel for few rows. A block takes one span of a row, from the input up through every
/// level of maxima. A span is a whole number of the longest runs, so no block needs another's.
template <class Batch>
__global__ void __launch_bounds__(span_threads)
    store_levels_kernel(const __grid_constant__ Batch batch, const __grid_constant__ Plan plan,
                        typename Batch::Bits* scratch) {
  using Bits = typename Batch::Bits;
  constexpr int width_log2 = floor_log2(Vector<Bits>::size);
  let_next_kernel_start();
  const std::uint32_t row = blockIdx.x / plan.spans;
  const std::uint32_t first_key = (blockIdx.x % plan.spans) << plan.span_log2;
  Bits* levels = scratch + (std::size_t{row} * plan.stored_per_row);

  auto below = batch.row(row).part(first_key, 1U << plan.span_log2);
  int below_log2 = 0;
#pragma unroll 1
  for (int index = plan.stored_stages - 1;; --index) {
    const Stage& stage = plan.stages[index];
    const std::uint32_t first = first_key >> stage.run_log2;
    const std::uint32_t runs = min(1U << (plan.span_log2 - stage.run_log2), stage.stored - first);
    Bits* level = levels + stage.offset + first;
    const int lanes_log2 = stage.run_log2 - below_log2 - width_log2;
    // Evicting the keys first keeps the maxima in L2: writing them to DRAM would slow the reads.
    RunMaxima<BlockTeam, typename Batch::Row, Bits, Caching::evict_first>{below, lanes_log2, runs,
                                                                          level}
        .of_first();
    if (index == 0) {
      return;
    }
    __syncthreads();
    below = {level, runs, {}};
    below_log2 = stage.run_log2;
  }
}

/// The second: a block a row, whose first stages read the stored maxima in place of the keys.
template <class Batch>
__global__ void __launch_bounds__(max_team_threads, 1)
    descend_levels_kernel(const __grid_constant__ Batch batch, const __grid_constant__ Plan plan,
                          const typename Batch::Bits* scratch) {
  // This lets the compiler drop the code that streams a whole row.
  __builtin_assume(scratch != nullptr);
  wait_for_previous_kernel();
  const auto* levels = scratch + (std::size_t{blockIdx.x} * plan.stored_per_row);
  descend<BlockTeam>(batch, plan, blockIdx.x, levels, 0);
}

template <class Batch>
cudaError_t select_few_rows(const Batch& batch, const Plan& plan, const Device& device,
                            typename Batch::Bits* levels, cudaStream_t stream) {
  const auto descent = descend_levels_kernel<Batch>;
  if (const cudaError_t status = allow_shared_memory(descent, device.dynamic_shared_bytes())) {
    return status;
  }
  const Launch by_span{std::size_t{batch.rows} * plan.spans, span_threads, stream};
  if (const cudaError_t status = by_span(store_levels_kernel<Batch>, batch, plan, levels)) {
    return status;
  }
  const Launch by_row{batch.rows, plan.threads, stream, plan.team_bytes, Start::programmatic};
  return by_row(descent, batch, plan, levels);
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
