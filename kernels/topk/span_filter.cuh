#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "plan.hpp"
#include "select.cuh"

// How a radix select reads a span pass after pass, leaving out the chunks of keys that are already
// decided. The window only narrows, so a chunk with no key in it never has one again. A thread has
// the same chunks in every pass, so no other touches its entries in scratch.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A thread's neighbouring keys in one step.
template <class Bits>
struct Chunk {
  using Rank = RankOf<Bits>;
  static constexpr unsigned width = Vector<Bits>::size;
  static constexpr unsigned size = 2 * width;
  static constexpr unsigned whole = (1U << size) - 1;

  Rank ranks[size];
  unsigned real = whole;  ///< A bit for each key; the rest is padding.

  /// `first` is aligned to a vector, and may lie before the row.
  template <class Row>
  __device__ Chunk(const Row& row, std::int64_t first) {
    Vector<Bits> keys[2];
    if (first >= 0 && first + size <= row.size) {
      keys[0] = reinterpret_cast<const Vector<Bits>*>(row.keys + first)[0];
      keys[1] = reinterpret_cast<const Vector<Bits>*>(row.keys + first)[1];
    } else {
#pragma unroll
      for (unsigned i = 0; i < size; ++i) {
        const bool is_real = first + i >= 0 && first + i < row.size;
        keys[i / width].items[i % width] = is_real ? row.keys[first + i] : row.ranking.worst();
        real ^= is_real ? 0 : 1U << i;
      }
    }
#pragma unroll
    for (unsigned i = 0; i < size; ++i) {
      ranks[i] = row.ranking(keys[i / width].items[i % width]);
    }
  }

  [[nodiscard]] __device__ Rank best() const {
    Rank found = 0;
    for (const Rank rank : ranks) {
      found = max(found, rank);
    }
    return found;
  }

  [[nodiscard]] __device__ Marks marks(const Window<Rank>& window) const {
    const Marks all = Marks::of(window, ranks);
    return {all.sure & real, all.tied & real};
  }
};

/// A bit for each of a thread's chunks in a group of steps. A chunk with neither has lost.
struct alignas(2) ChunkMasks {
  std::uint8_t undecided;  ///< It may have keys within the window.
  std::uint8_t selected;   ///< It has none there, and some above.
};

constexpr unsigned steps_in_group = 8;

/// A chunk's place in scratch. The first pass leaves the leading 16 bits of its best rank there,
/// and later ones the masks of its group in the place of the group's first.
union FilterEntry {
  std::uint16_t max_prefix;
  ChunkMasks masks;
};
static_assert(sizeof(FilterEntry) == filter_entry_bytes);

/// Each warp of a block has a stretch of its span, and takes a chunk a lane in each step. Spans
/// start at aligned addresses, so the first may start before its row.
template <class Batch>
class SpanFilter {
  using Bits = typename Batch::Bits;
  using Rank = RankOf<Bits>;

 public:
  static constexpr unsigned step_keys = warp_threads * Chunk<Bits>::size;

  __device__ SpanFilter(const Batch& batch, const Plan& plan, FilterEntry* entries)
      : row(blockIdx.x / plan.spans), span(blockIdx.x % plan.spans), source(batch.row(row)) {
    // The block's keys. The last span also takes those that the alignment has pushed past its end.
    const std::int64_t lead = reinterpret_cast<std::uintptr_t>(source.keys) % 16 / sizeof(Bits);
    const std::int64_t begin = (std::int64_t{span} << plan.span_log2) - lead;
    const std::int64_t rest = max(source.size - begin, std::int64_t{0});
    const auto keys = static_cast<std::uint32_t>(
        span + 1 == plan.spans ? rest : min(rest, std::int64_t{1} << plan.span_log2));
    // The warp's stretch of them.
    const std::uint32_t all_steps = divide_up(keys, step_keys);
    const std::uint32_t share = divide_up(all_steps, radix_warps);
    const std::uint32_t first_step = min(BlockTeam::warp() * share, all_steps);
    steps_ = min(share, all_steps - first_step);
    first_key_ = begin + ((first_step * step_keys) + (WarpTeam::member() * Chunk<Bits>::size));
    // The entries of one step lie side by side, so that accesses to them coalesce.
    const std::size_t steps_before = (std::size_t{row} * plan.row_steps) +
                                     ((span << plan.span_log2) / (radix_warps * step_keys));
    own_ = entries + (steps_before * radix_threads) + threadIdx.x;
  }

  /// The first pass: `see(chunk)` for all of this thread's.
  template <class See>
  __device__ void read_all(See see) const {
#pragma unroll 2
    for (std::uint32_t step = 0; step < steps_; ++step) {
      const Chunk<Bits> chunk(source, first_of(step));
      see(chunk);
      entry(step).max_prefix = prefix_of(chunk.best());
    }
  }

  /// A later pass: `classify(chunk)` gives the `ChunkMasks` of each that is still undecided, in
  /// their lowest bits. In the second pass, those are the chunks whose best may reach `low`.
  template <class Classify>
  __device__ void read_undecided(bool is_second_pass, Rank low, Classify classify) const {
    const auto masks_of = [&](std::uint32_t group) {
      return is_second_pass && has(group) ? reaching(group, low) : stored(group);
    };
    // Each group is loaded a turn early, so that the keys do not wait for it.
    ChunkMasks next = masks_of(0);
    for (std::uint32_t group = 0; has(group); ++group) {
      const ChunkMasks before = next;
      next = masks_of(group + 1);
      ChunkMasks after{0, before.selected};
      for (unsigned undecided = before.undecided; undecided != 0; undecided &= undecided - 1) {
        const unsigned bit = lowest_bit(undecided);
        const ChunkMasks one =
            classify(Chunk<Bits>(source, first_of((group * steps_in_group) + bit)));
        after.undecided |= one.undecided << bit;
        after.selected |= one.selected << bit;
      }
      entry(group * steps_in_group).masks = after;
    }
  }

  /// The whole warp calls `visit(the lane's first key, its marks)` for each step in which a chunk
  /// wins, in the order of the keys.
  template <class Visit>
  __device__ void mark_winners(const Window<Rank>& window, Visit visit) const {
    ChunkMasks next = stored(0);
    for (std::uint32_t group = 0; has(group); ++group) {
      unsigned selected = next.selected;
      next = stored(group + 1);
      for (std::uint32_t step = group * steps_in_group; WarpTeam::any(selected != 0);
           ++step, selected >>= 1) {
        if (WarpTeam::any((selected & 1) != 0)) {
          visit(static_cast<std::uint32_t>(first_of(step)),
                (selected & 1) != 0 ? Chunk<Bits>(source, first_of(step)).marks(window) : Marks{});
        }
      }
    }
  }

  std::uint32_t row;
  std::uint32_t span;
  typename Batch::Row source;  ///< The whole row.

 private:
  __device__ static std::uint16_t prefix_of(Rank rank) { return rank >> ((8 * sizeof(Bits)) - 16); }

  [[nodiscard]] __device__ bool has(std::uint32_t group) const {
    return group * steps_in_group < steps_;
  }

  [[nodiscard]] __device__ std::int64_t first_of(std::uint32_t step) const {
    return first_key_ + std::uint32_t{step * step_keys};
  }

  [[nodiscard]] __device__ FilterEntry& entry(std::uint32_t step) const {
    return own_[std::size_t{step} * radix_threads];
  }

  [[nodiscard]] __device__ ChunkMasks stored(std::uint32_t group) const {
    return has(group) ? entry(group * steps_in_group).masks : ChunkMasks{};
  }

  /// From the first pass's prefixes. It may keep a chunk that lies just below `low`, but drops none
  /// that reaches it.
  [[nodiscard]] __device__ ChunkMasks reaching(std::uint32_t group, Rank low) const {
    unsigned undecided = 0;
#pragma unroll
    for (unsigned bit = 0; bit < steps_in_group; ++bit) {
      const std::uint32_t step = (group * steps_in_group) + bit;
      const bool reaches = entry(min(step, steps_ - 1)).max_prefix >= prefix_of(low);
      undecided |= reaches && step < steps_ ? 1U << bit : 0;
    }
    return {static_cast<std::uint8_t>(undecided), 0};
  }

  std::int64_t first_key_;
  std::uint32_t steps_;
  FilterEntry* own_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
