#pragma once

#include <cstddef>
#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/ranking.hpp"
#include "../common/team.cuh"
#include "../common/vector.cuh"

// A call's rows and results, and how the kernels load and store them.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

enum class Caching : std::uint8_t { normal, evict_first };

/// Keys to read by the vector: a row of the input, or of stored maxima.
template <class Ranking>
struct Source {
  using Bits = typename Ranking::Bits;
  using Rank = typename Ranking::Rank;
  static constexpr unsigned width = Vector<Bits>::size;

  const Bits* keys;
  std::uint32_t size;
  Ranking ranking;
  std::uint32_t aligned_vectors =
      reinterpret_cast<std::uintptr_t>(keys) % 16 == 0 ? size / width : 0;

  template <Caching caching = Caching::normal>
  [[nodiscard]] __device__ Vector<Bits> load_aligned(std::size_t vector) const {
    const uint4* const source = reinterpret_cast<const uint4*>(keys) + vector;
    const uint4 words = caching == Caching::evict_first ? __ldcs(source) : *source;
    Vector<Bits> loaded;
    memcpy(&loaded, &words, sizeof(loaded));
    return loaded;
  }

  /// L1 merges these narrow loads, so a row at an odd address costs no more memory traffic.
  [[nodiscard]] __device__ Vector<Bits> load_unaligned(std::size_t vector) const {
    Vector<Bits> loaded;
    for (unsigned i = 0; i < width; ++i) {
      loaded.items[i] = keys[(vector * width) + i];
    }
    return loaded;
  }

  /// Any vector, padded where it passes the end.
  [[nodiscard]] __device__ Vector<Bits> load(std::uint32_t vector) const {
    if (vector < aligned_vectors) {
      return load_aligned(vector);
    }
    const std::uint32_t first = vector * width;
    const Bits* start = keys + first;
    Vector<Bits> loaded;
    for (unsigned i = 0; i < width; ++i) {
      loaded.items[i] = first + i < size ? start[i] : ranking.worst();
    }
    return loaded;
  }

  /// Up to `count` keys from `first` on; none past the end.
  [[nodiscard]] __device__ Source part(std::uint32_t first, std::uint32_t count) const {
    return {keys + first, min(max(size, first) - first, count), ranking};
  }
};

/// One call's arguments, as the kernels see them.
template <class Ranking, class IndexBits>
struct Batch {
  using Bits = typename Ranking::Bits;
  using Rank = typename Ranking::Rank;
  using Index = IndexBits;
  using Row = Source<Ranking>;

  const Bits* keys;
  Bits* values;  ///< Null if only the indices are wanted.
  Index* indices;
  std::size_t row_stride;
  std::uint32_t rows;
  std::uint32_t n;
  std::uint32_t k;
  Ranking ranking;
  const int* lengths;  ///< Null if all rows have n keys.
  Bits filler;         ///< The value in the slots that a short row leaves.
  bool best_first;

  /// Where one warp has all of a row's results, it orders them and spares `sort_results`.
  [[nodiscard]] __host__ __device__ bool warp_can_order() const {
    return best_first && k > 1 && k <= warp_threads;
  }

  [[nodiscard]] __device__ Row row(std::uint32_t row) const {
    const std::uint32_t size =
        lengths == nullptr ? n : min(static_cast<std::uint32_t>(max(lengths[row], 0)), n);
    return {keys + (row * row_stride), size, ranking};
  }

  /// Every `step`-th slot from `first` on.
  __device__ void fill(std::uint32_t row, std::size_t first, std::size_t step) const {
#pragma unroll 1
    for (std::size_t slot = first; slot < k; slot += step) {
      write(row, static_cast<std::uint32_t>(slot), filler, ~Index{0});
    }
  }

  __device__ void write(std::uint32_t row, std::uint32_t slot, Bits key, Index index) const {
    if (values != nullptr) {
      values[(std::size_t{row} * k) + slot] = key;
    }
    indices[(std::size_t{row} * k) + slot] = index;
  }

  /// Reads the key only if it is wanted.
  __device__ void write_key_at(std::uint32_t row, std::uint32_t slot, const Bits* of_row,
                               std::uint32_t index) const {
    write(row, slot, values == nullptr ? Bits{} : of_row[index], index);
  }
};

/// How many of the first `count` lanes have a better result than this one.
template <class Rank>
__device__ unsigned slot_in_order(Rank rank, std::uint32_t index, unsigned count) {
  unsigned better = 0;
#pragma unroll 2
  for (unsigned lane = 0; lane < count; ++lane) {
    const Rank other = __shfl_sync(all_lanes, rank, static_cast<int>(lane));
    const std::uint32_t other_index = __shfl_sync(all_lanes, index, static_cast<int>(lane));
    better += other > rank || (other == rank && other_index < index) ? 1 : 0;
  }
  return better;
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
