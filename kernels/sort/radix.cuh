#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "buckets.cuh"
#include "crew.cuh"
#include "histograms.cuh"
#include "plan.hpp"
#include "radix_pass.cuh"
#include "radix_state.cuh"

// A least-significant-digit radix sort of long segments, each by its own plan. A digit in which all
// keys agree gets no pass. Nor do the low digits, where the leading ones leave buckets that a block
// can sort.
//
// Only the device knows how many passes there are. So after the histograms, one kernel takes them
// all from a queue, and then the search for the buckets.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class Arrays>
constexpr bool may_take_radix = Arrays::value_bytes <= widest_radix_value;

template <class Arrays>
constexpr bool may_leave_buckets = may_sort_in_crews<Arrays> && sizeof(typename Arrays::Bits) >= 4;

/// The network would take as long over them as the passes that they spare.
template <class Arrays>
constexpr bool leaves_buckets(const Device& device) {
  return may_leave_buckets<Arrays> && has_room_for_crews<Arrays>(device);
}

template <class Arrays>
constexpr std::size_t widest_item =
    std::max(sizeof(typename Arrays::Bits), sizeof(typename Arrays::Value));

template <class Arrays, bool is_small>
using RadixTileOf = RadixTile<Arrays, radix_items(widest_item<Arrays>, is_small)>;

template <class Arrays, class Tile>
class RadixSort {
  using Bits = typename Arrays::Bits;

  enum class Phase : std::uint8_t { passing, finding, done };

  struct State {
    unsigned tiles;
    unsigned phases;
    Phase phase;
    unsigned first_ticket;  ///< Of the pass or phase.
    unsigned number;        ///< Of the ticket in that.
    TileOwner owner;        ///< Of the last tile, and likely of the next.
    RadixPlan plan;
    PassTask<Arrays> pass;
  };

 public:
  /// A pass finds its tile at the start.
  struct Memory {
    Tile tile;
    State state;
  };

  __device__ RadixSort(const Arrays& arrays, const RadixState<Bits>& state, unsigned tiles)
      : arrays_(arrays), state_(state), queue_(state.progress->queue) {
    if (threadIdx.x == 0) {
      shared().tiles = tiles;
      shared().phases = 0;
      shared().pass.size = 0;
    }
  }

  __device__ __forceinline__ void run() const {
    for (take(); shared().phase == Phase::passing; take()) {
      const State& state = shared();
      if (state.pass.size == 0) {
        continue;
      }
      RadixPass<Arrays, Tile>(arrays_, state_, state.pass).run();
      // A segment's first tile has no look-back, and so time for this.
      if (may_leave_buckets<Arrays> && CUBSCOPE_SELDOM(state.pass.bin_starts != nullptr) &&
          state.plan.leaves_buckets && popcount(state.plan.digits) == 1) {
        list_bins(state_.buckets, state.pass.bin_starts,
                  state.owner.segment.begin + state.owner.segment.length,
                  max_run_keys(window_keys));
      }
    }
    if constexpr (may_leave_buckets<Arrays>) {
      for (; shared().phase == Phase::finding; take()) {
        find_buckets((shared().number * Tile::warps) + BlockTeam::warp());
      }
    }
  }

 private:
  static constexpr unsigned windows_per_tile = divide_up(Tile::size, max_window_keys);
  static constexpr unsigned window_keys = Tile::size / windows_per_tile;

  __device__ static State& shared() { return shared_as<Memory>().state; }

  __device__ __forceinline__ void look_up(unsigned tile) const {
    const TileOwner owner = state_.owner_of(tile);
    shared().owner = owner;
    shared().plan = state_.of_segments[owner.number].plan;
  }

  __device__ __forceinline__ void take() const {
    queue_.take([&](unsigned ticket) {
      shared().phase = accept(ticket);
      return shared().phase == Phase::done ? WorkQueue::Taken::nothing
                                           : WorkQueue::work_at(shared().number, shared().tiles);
    });
  }

  [[nodiscard]] __device__ __forceinline__ Phase accept(unsigned ticket) const {
    State& state = shared();
    if (const unsigned number = ticket - state.first_ticket;
        state.pass.size != 0 && number < state.owner.end_tile) {
      state.number = number;
      state.pass.move_to(number, state.owner, Tile::size);
      return Phase::passing;
    }
    // A block takes its first ticket while the histograms are still being made.
    if (state.phases == 0) {
      wait_for_previous_kernel();
      const unsigned phases = state_.progress->phases;
      look_up(ticket % state.tiles);
      state.phases = phases;
      // Its launch would make a long kernel fetch its code again.
      if (state_.small_tiles && phases < RadixProgress::leaves_buckets) {
        let_next_kernel_start();
      }
    }
    const unsigned passes = popcount(state.phases % RadixProgress::leaves_buckets);
    const unsigned pass = min(ticket / state.tiles, passes);
    const unsigned number = ticket - (pass * state.tiles);
    if (pass < passes) {
      if (number < state.owner.first_tile || number >= state.owner.end_tile) {
        look_up(number);
      }
      state.pass = PassTask<Arrays>::of(arrays_, state_, state.owner, state.plan, number, pass);
    } else if (state.phases < RadixProgress::finds_buckets ||
               number * Tile::warps >= state.tiles * windows_per_tile) {
      return Phase::done;
    } else {
      state.pass.size = 0;
    }
    state.number = number;
    state.first_ticket = ticket - number;
    queue_.wait_for(ticket - number);
    return pass < passes ? Phase::passing : Phase::finding;
  }

  __device__ __forceinline__ void find_buckets(unsigned window) const {
    if (window / windows_per_tile >= shared().tiles) {
      return;
    }
    const TileOwner owner = state_.owner_of(window / windows_per_tile);
    if (const RadixPlan plan = state_.of_segments[owner.number].plan;
        plan.leaves_buckets && popcount(plan.digits) > 1) {
      BucketFinder<Arrays>(arrays_, state_.buckets, owner.segment, plan)
          .list_window(std::size_t{window - (owner.first_tile * windows_per_tile)} * window_keys,
                       window_keys);
    }
  }

  const Arrays& arrays_;
  const RadixState<Bits>& state_;
  WorkQueue queue_;
};

/// Where it leaves buckets, it does not let the next kernel start before its end, whose blocks
/// would then be spread unevenly.
template <class Arrays, class Tile>
__global__ void __launch_bounds__(digit_bins, 2)
    radix_sort_kernel(const __grid_constant__ Arrays arrays,
                      const __grid_constant__ RadixState<typename Arrays::Bits> state) {
  // The lists were complete before the histograms' kernel let this one start.
  if (const auto tiles = static_cast<unsigned>(state.listed()); tiles != 0) {
    RadixSort<Arrays, Tile>(arrays, state, tiles).run();
  } else {
    wait_for_previous_kernel();
  }
}

/// For up to so many `segments`, of so many `items` in all. Its `progress` comes first, and the
/// histograms next.
template <class Arrays>
RadixState<typename Arrays::Bits> take_radix_state(Scratch& scratch, std::size_t items,
                                                   std::size_t segments) {
  RadixState<typename Arrays::Bits> state{};
  const std::size_t tiles = max_radix_tiles(items, segments, widest_item<Arrays>);
  state.progress = scratch.take<RadixProgress>(1);
  state.of_segments = scratch.take<Histograms<typename Arrays::Bits>>(segments);
  state.of_tiles = scratch.take<Count>(tiles * digit_bins);
  state.segments = static_cast<unsigned>(segments);
  state.tiles = static_cast<unsigned>(tiles);
  if constexpr (may_leave_buckets<Arrays>) {
    // A bucket of a key more than a tile has two pieces.
    state.buckets.runs = scratch.take<Piece>(max_runs(tiles, segments));
    state.buckets.pieces = scratch.take<Piece>(2 * pieces_of(items));
  }
  return state;
}

template <class Tile, class Arrays>
cudaError_t radix_sort_in(const Arrays& arrays, const RadixState<typename Arrays::Bits>& state,
                          const Device& device, Start start, cudaStream_t stream) {
  constexpr std::size_t bytes = sizeof(typename RadixSort<Arrays, Tile>::Memory);
  static_assert(bytes + 512 <= min_shared_bytes);
  const auto count = histogram_kernel<Arrays>;
  const auto pass = radix_sort_kernel<Arrays, Tile>;
  // Each block adds to every bin, so few keys get few blocks. None gets more than 2^31.
  const std::size_t shares =
      divide_up(std::size_t{state.tiles} * Tile::size * sizeof(typename Arrays::Bits), 32 << 10);
  const Launch counting{
      std::max(std::min(shares, std::size_t{resident_histograms} * device.multiprocessors),
               shares >> 15),
      histogram_threads, stream, 0, start};
  Launch by_tile{state.tiles, digit_bins, stream, bytes, Start::programmatic};
  cudaError_t status = fit_to_device(by_tile, pass, device);
  if (status == cudaSuccess) {
    status = counting(count, arrays, state);
  }
  return status == cudaSuccess ? by_tile(pass, arrays, state) : status;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
