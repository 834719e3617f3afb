#pragma once

#include <cstddef>
#include <cstdint>

#include "ranking.hpp"

namespace cubscope::topk {

/// What one 16-byte load brings.
template <class Item>
struct alignas(16) Vector {
  static constexpr unsigned size = 16 / sizeof(Item);

  Item items[size];
};

enum class Caching : std::uint8_t { normal, evict_first };

/// Keys to read by the vector: a row of the input, or of stored maxima.
template <class Bits>
struct Source {
  static constexpr unsigned width = Vector<Bits>::size;

  const Bits* keys;
  std::uint32_t size;
  Ranking<Bits> ranking;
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
};

/// One call's arguments, as the kernels see them.
template <class Bits, class Index>
struct Batch {
  const Bits* keys;
  Bits* values;
  Index* indices;
  std::size_t row_stride;
  std::uint32_t rows;
  std::uint32_t n;
  std::uint32_t k;
  Ranking<Bits> ranking;

  [[nodiscard]] __device__ Source<Bits> row(std::uint32_t row) const {
    return {keys + (row * row_stride), n, ranking};
  }

  __device__ void write(std::uint32_t row, std::uint32_t slot, Bits key,
                        std::uint32_t index) const {
    values[(std::size_t{row} * k) + slot] = key;
    indices[(std::size_t{row} * k) + slot] = index;
  }
};

}  // namespace cubscope::topk
