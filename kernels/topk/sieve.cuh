#pragma once

#include <cstddef>
#include <cstdint>

#include "marks.cuh"
#include "plan.hpp"
#include "span.cuh"

namespace cubscope::topk {

/// A thread's neighbouring keys in one tile.
template <class Bits>
struct Piece {
  using Rank = RankOf<Bits>;
  static constexpr unsigned width = Vector<Bits>::size;
  static constexpr unsigned size = 2 * width;

  Rank ranks[size];
  unsigned real;  ///< The rest is padding.

  __device__ Piece(const Source<Bits>& source, std::uint32_t first)
      : real(min(source.size - first, size)) {
    const Vector<Bits> keys[] = {source.load(first / width), source.load((first / width) + 1)};
    for (unsigned i = 0; i < size; ++i) {
      ranks[i] = source.ranking(keys[i / width].items[i % width]);
    }
  }

  [[nodiscard]] __device__ bool reaches(Rank low) const {
    Rank best = 0;
    for (const Rank rank : ranks) {
      best = max(best, rank);
    }
    return best >= low;
  }

  [[nodiscard]] __device__ Marks marks(const Window<Rank>& window) const {
    const Marks all = Marks::of(window, ranks);
    const unsigned mask = (1U << real) - 1;
    return {all.sure & mask, all.tied & mask};
  }
};

/// Reads a span pass after pass. A bit for each piece says whether it is still live, so that later
/// passes leave out the keys that have lost. Make it once the pass before has finished.
template <class Bits>
class Sieve {
 public:
  static constexpr unsigned tile_keys = radix_threads * Piece<Bits>::size;

  __device__ Sieve(const Span<Bits>& span, const Plan& plan, std::uint8_t* of_spans,
                   bool first_pass)
      : source_(span.source),
        bytes_(of_spans + (std::size_t{blockIdx.x} * plan.sieve_bytes) + threadIdx.x),
        first_pass_(first_pass),
        first_bits_(bits_of(0)) {}

  /// `keep(piece)` sees each of this thread's live pieces, and says whether it stays live.
  template <class Keep>
  __device__ void sift(Keep keep) const {
    for_each_byte([&](std::uint32_t byte, unsigned live) {
      unsigned kept = 0;
      while (live != 0) {
        const unsigned bit = __ffs(static_cast<int>(live)) - 1;
        const std::uint32_t first = first_of_piece((8 * byte) + bit);
        if (first >= source_.size) {
          break;
        }
        kept |= keep(Piece<Bits>(source_, first)) ? 1U << bit : 0;
        live ^= 1U << bit;
      }
      stored(byte) = kept;
    });
  }

  /// The whole block calls `visit(position in the span, marks from there on)` for each tile, with
  /// each thread's keys after those of the thread before. It follows a `sift`.
  template <class Visit>
  __device__ void mark_tiles(const Window<RankOf<Bits>>& window, Visit visit) const {
    for_each_byte([&](std::uint32_t byte, unsigned live) {
      for (std::uint32_t tile = 8 * byte; tile < 8 * (byte + 1) && has(tile); ++tile, live >>= 1) {
        const std::uint32_t first = first_of_piece(tile);
        visit(first, (live & 1) != 0 ? Piece<Bits>(source_, first).marks(window) : Marks{});
      }
    });
  }

 private:
  [[nodiscard]] __device__ bool has(std::uint32_t tile) const {
    return tile * tile_keys < source_.size;
  }

  __device__ static std::uint32_t first_of_piece(std::uint32_t tile) {
    return (tile * tile_keys) + (threadIdx.x * Piece<Bits>::size);
  }

  [[nodiscard]] __device__ std::uint8_t& stored(std::size_t byte) const {
    return bytes_[byte * radix_threads];
  }

  [[nodiscard]] __device__ unsigned bits_of(std::uint32_t byte) const {
    return first_pass_ || !has(8 * byte) ? 0xFF : stored(byte);
  }

  /// Each byte is loaded a step early, so that the keys do not wait for it.
  template <class Visit>
  __device__ void for_each_byte(Visit visit) const {
    unsigned live = first_bits_;
    for (std::uint32_t byte = 0; has(8 * byte); ++byte) {
      const unsigned next = bits_of(byte + 1);
      visit(byte, live);
      live = next;
    }
  }

  Source<Bits> source_;
  std::uint8_t* bytes_;
  bool first_pass_;
  unsigned first_bits_;
};

}  // namespace cubscope::topk
