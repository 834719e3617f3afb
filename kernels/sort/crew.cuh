#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../common/architectures.hpp"
#include "../common/team.cuh"
#include "strips.cuh"

// A crew is a power of two of warps that sort one piece by counting, through shared memory. Each
// warp holds neighbouring keys, striped over its lanes. All crews of a block go in step.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

template <class Arrays>
constexpr bool may_sort_in_crews = sizeof(typename Arrays::Bits) > 1 && Arrays::value_bytes <= 8;

template <class Arrays>
constexpr unsigned longest_without_crew =
    longest_for_network(sizeof(typename Arrays::Bits), Arrays::has_floats);

constexpr unsigned tile_warps = tile_threads / warp_threads;
constexpr unsigned warp_keys = tile_keys / tile_warps;
/// A warp's keys come in chunks of so many for each lane.
constexpr unsigned chunk_steps = 4;
constexpr unsigned chunk_keys = chunk_steps * warp_threads;
constexpr unsigned max_chunks = strip_keys / chunk_steps;
/// Four times an odd number, so that 16-byte accesses are free of bank conflicts.
constexpr unsigned bins_per_thread = 28;

/// A piece, as its crew needs it.
struct Task {
  std::size_t begin;
  unsigned length;
  std::uint32_t column;
  std::uint8_t merge_passes;
  From from;

  __device__ static Task of(const Piece& piece) {
    return {piece.segment.begin + piece.column(), piece.length(),
            static_cast<std::uint32_t>(piece.column()),
            static_cast<std::uint8_t>(sort::merge_passes(piece.segment.length)), piece.from};
  }
};

template <class Arrays>
struct CrewMemory {
  using Rank = typename Arrays::Rank;
  /// An index has only one word that is not zero.
  using Staged = std::conditional_t<Arrays::has_indices || !may_sort_in_crews<Arrays>,
                                    std::uint32_t, typename Arrays::Value>;

  /// A few lie past a full piece's end.
  static constexpr unsigned warp_slots = warp_keys + 4;
  static constexpr unsigned slots = tile_warps * warp_slots;

  alignas(16) unsigned bins[bins_per_thread * tile_threads];
  union {
    Rank ranks[slots];
    Staged values[slots];
  };
  std::uint16_t positions[Arrays::has_values ? slots : 1];

  struct {
    Rank least;
    Rank most;
    unsigned keys;
    unsigned work;
  } of_warps[tile_warps];
};

/// They need more shared memory than the network, and a second block to hide their waits.
template <class Arrays>
constexpr bool has_room_for_crews(const Device& device) {
  return may_sort_in_crews<Arrays> &&
         2 * (sizeof(CrewMemory<Arrays>) + 3072) <= device.shared_bytes;
}

template <class Arrays>
class Crew {
 public:
  using Bits = typename Arrays::Bits;
  using Rank = typename Arrays::Rank;
  using Ranks = Rank[strip_keys];
  using Memory = CrewMemory<Arrays>;
  using Values = typename Memory::Staged[strip_keys];
  /// How far each of a thread's keys has moved from its slot, a byte for each.
  using Moves = unsigned[max_chunks];

  struct Range {
    Rank least;
    Rank most;
    bool has_minus_zero;  ///< In any crew. Its rank does not tell it, so it is left to the network.
  };

  struct Sums {
    unsigned keys_before;  ///< Of the earlier members.
    unsigned work;         ///< Of all.
  };

  /// The piece has at most `warp_keys` for each of the `warps`, and may be empty.
  __device__ Crew(const Arrays& arrays, Memory& shared, unsigned warps, const Task& task)
      : arrays_(arrays),
        shared_(shared),
        task_(task),
        warps_(warps),
        first_warp_(BlockTeam::warp() & ~(warps - 1)) {
    const unsigned share =
        ((task.length + (warps * chunk_keys) - 1) >> highest_bit(warps * chunk_keys)) * chunk_keys;
    const unsigned first = (BlockTeam::warp() - first_warp_) * share;
    set_chunks((min(max(task.length, first) - first, share) + chunk_keys - 1) / chunk_keys);
    first_ = first + WarpTeam::member();
  }

  /// With no keys unless it `goes_on`: a crew that has given up only keeps in step.
  [[nodiscard]] __device__ Crew idle_unless(bool goes_on) const {
    Crew crew = *this;
    crew.set_chunks(goes_on ? chunks_ : 0);
    return crew;
  }

  [[nodiscard]] __device__ unsigned length() const { return task_.length; }
  [[nodiscard]] __device__ unsigned warps() const { return warps_; }
  [[nodiscard]] __device__ unsigned member() const {
    return threadIdx.x - (first_warp_ * warp_threads);
  }
  /// The warp's.
  [[nodiscard]] __device__ unsigned chunks() const { return chunks_; }
  /// That of this thread's first key in a chunk.
  [[nodiscard]] __device__ unsigned position_in(unsigned chunk) const {
    return first_ + (chunk * chunk_keys);
  }

  /// Its parts of shared memory.
  [[nodiscard]] __device__ unsigned* bins() const {
    return shared_.bins + (first_warp_ * warp_threads * bins_per_thread);
  }
  [[nodiscard]] __device__ Rank* ranks() const { return shared_.ranks + first_slot(); }
  [[nodiscard]] __device__ std::uint16_t* positions() const {
    return shared_.positions + (Arrays::has_values ? first_slot() : 0);
  }

  __device__ void sync() const {
    if (warps_ == 1) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  /// Calls `visit(register, position)` for this thread's keys in their order; if `padded`, to the
  /// end of the last chunk. That is the only one to need checks, so it always takes the last
  /// registers.
  template <bool padded = false, class Visit>
  __device__ __forceinline__ void for_each_key(Visit visit) const {
    // Or the compiler would keep every position from one call to the next.
    const auto first = static_cast<int>(optimization_barrier(first_));
#pragma unroll
    for (unsigned chunk = 0; chunk + 1 < max_chunks; ++chunk) {
      if (chunk + 1 < chunks_) {
#pragma unroll
        for (unsigned i = chunk * chunk_steps; i < (chunk + 1) * chunk_steps; ++i) {
          visit(i, first + static_cast<int>(i * warp_threads));
        }
      }
    }
    const auto length = static_cast<int>(task_.length);
    const auto last =
        static_cast<int>(chunks_ == 0 ? tile_keys : first + ((chunks_ - 1) * chunk_keys));
#pragma unroll
    for (unsigned step = 0; step < chunk_steps; ++step) {
      const int position = last + static_cast<int>(step * warp_threads);
      if (padded ? chunks_ != 0 : position < length) {
        visit(strip_keys - chunk_steps + step, position);
      }
    }
  }

  /// `meanwhile` may write to shared memory, and all members see that afterwards. `ranks` must be
  /// set, as registers that may stay unset count as in use throughout the kernel.
  template <class Meanwhile>
  __device__ __forceinline__ Range load_ranks(Ranks& ranks, Meanwhile meanwhile) const {
    const Bits* const keys =
        optimization_barrier_global(arrays_.keys.in_array(task_.from) + task_.begin);
    for_each_key([&](unsigned i, int position) { ranks[i] = keys[position]; });
    __syncthreads();
    meanwhile();
    Range range{~Rank{0}, 0, false};
    for_each_key([&](unsigned i, int) {
      range.has_minus_zero |= Arrays::has_floats && ranks[i] == arrays_.ranking.fold;
      ranks[i] = arrays_.rank_of(ranks[i]);
      range.least = min(range.least, ranks[i]);
      range.most = max(range.most, ranks[i]);
    });
    WarpTeam::reduce_min_max(range.least, range.most);
    if (WarpTeam::member() == 0) {
      shared_.of_warps[BlockTeam::warp()].least = range.least;
      shared_.of_warps[BlockTeam::warp()].most = range.most;
    }
    if constexpr (Arrays::has_floats) {
      range.has_minus_zero = BlockTeam::any(range.has_minus_zero);
    } else {
      sync();
    }
    range.least = shared_.of_warps[warp_of_lane()].least;
    range.most = shared_.of_warps[warp_of_lane()].most;
    WarpTeam::reduce_min_max(range.least, range.most);
    return range;
  }

  /// Two calls need a `sync` between them.
  [[nodiscard]] __device__ __forceinline__ Sums add_up(unsigned keys, unsigned work) const {
    const unsigned before = WarpTeam::exclusive_sum(keys);
    work = WarpTeam::sum(work);
    if (WarpTeam::member() == warp_threads - 1) {
      shared_.of_warps[BlockTeam::warp()].keys = before + keys;
      shared_.of_warps[BlockTeam::warp()].work = work;
    }
    sync();
    const bool counts_once = WarpTeam::member() < warps_;
    const auto& other = shared_.of_warps[warp_of_lane()];
    return {
        before + WarpTeam::sum(counts_once && warp_of_lane() < BlockTeam::warp() ? other.keys : 0),
        WarpTeam::sum(counts_once ? other.work : 0)};
  }

  [[nodiscard]] __device__ Bits* keys_out() const {
    return optimization_barrier_global(arrays_.keys.before(task_.merge_passes) + task_.begin);
  }

  [[nodiscard]] __device__ Bits key_of(Rank rank) const { return arrays_.key_of(rank); }

  __device__ __forceinline__ void load_values([[maybe_unused]] Values& values) const {
    if constexpr (Arrays::has_values) {
      const auto* const in = arrays_.values.in_array(task_.from) + task_.begin;
      if (!values_are_columns()) {
        for_each_key([&](unsigned i, int position) {
          values[i] = *reinterpret_cast<const typename Memory::Staged*>(in + position);
        });
      }
    }
  }

  /// The key in a slot came from `positions[slot]`. The values take the place of the `ranks()`.
  __device__ __forceinline__ void write_values([[maybe_unused]] const Values& values,
                                               [[maybe_unused]] const std::uint16_t* positions,
                                               [[maybe_unused]] const Moves& moves) const {
    if constexpr (Arrays::has_values) {
      auto* const staged = shared_.values + first_slot();
      __syncthreads();
      if (!values_are_columns()) {
        for_each_key([&](unsigned i, int position) { staged[position] = values[i]; });
      }
      sync();
      auto* const out =
          optimization_barrier_global(arrays_.values.before(task_.merge_passes) + task_.begin);
      for_each_key([&](unsigned i, int slot) {
        const unsigned position = positions[slot];
        const int place =
            slot + static_cast<std::int8_t>(moves[i / chunk_steps] >> (8 * (i % chunk_steps)));
        if constexpr (Arrays::has_indices) {
          out[place] = {{values_are_columns() ? task_.column + position : staged[position]}};
        } else {
          out[place] = staged[position];
        }
      });
    }
  }

 private:
  /// The shuffle tells the compiler that the lanes agree.
  __device__ void set_chunks(unsigned chunks) { chunks_ = __shfl_sync(all_lanes, chunks, 0); }

  [[nodiscard]] __device__ unsigned first_slot() const { return first_warp_ * Memory::warp_slots; }
  [[nodiscard]] __device__ unsigned warp_of_lane() const {
    return first_warp_ + (WarpTeam::member() & (warps_ - 1));
  }
  [[nodiscard]] __device__ bool values_are_columns() const {
    return Arrays::has_indices && task_.from == From::input;
  }

  const Arrays& arrays_;
  Memory& shared_;
  Task task_;
  unsigned warps_;
  unsigned first_warp_;
  unsigned chunks_ = 0;
  unsigned first_ = 0;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
