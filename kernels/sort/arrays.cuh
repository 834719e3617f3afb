#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/util_type.cuh>
#include <type_traits>

#include "../common/architectures.hpp"
#include "../common/keys.cuh"
#include "../common/overlap.hpp"
#include "../common/scratch.hpp"

// The keys and values of a call, reduced to their sizes so that many types share one kernel.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

using NoValues = CUB_NS_QUALIFIER::NullType;

/// A value as words to move, so that all types of one size and alignment share their kernels.
template <std::size_t bytes, std::size_t alignment>
struct alignas(alignment) Opaque {
  using Word = std::conditional_t<alignment == 1, std::uint8_t,
                                  std::conditional_t<alignment == 2, std::uint16_t, std::uint32_t>>;

  Word words[bytes / sizeof(Word)];
};

template <class T>
using OpaqueOf =
    std::conditional_t<std::is_same_v<T, NoValues>, NoValues, Opaque<sizeof(T), alignof(T)>>;

/// A word wide, so that a `Piece` in scratch has no padding, which initcheck would see being read.
// NOLINTNEXTLINE(performance-enum-size)
enum class From : std::uint32_t { input, output, alternate };

/// An input, its output, and a second array to write to, as in `cub::DoubleBuffer`.
template <class Item>
struct Buffers {
  const Item* in = nullptr;
  Item* out = nullptr;
  Item* alternate = nullptr;

  /// Where the items lie before the last `passes_left` passes. Passes write to `out` and
  /// `alternate` by turns, so that the last writes to `out`.
  [[nodiscard]] __device__ Item* before(unsigned passes_left) const {
    return passes_left % 2 == 0 ? out : alternate;
  }

  [[nodiscard]] __device__ const Item* in_array(From from) const {
    return from == From::input ? in : before(from == From::output ? 0 : 1);
  }

  /// With the output as the alternate array, so that the result is left in the input.
  [[nodiscard]] Buffers in_place() const { return {in, const_cast<Item*>(in), out}; }

  template <class As>
  [[nodiscard]] __host__ __device__ Buffers<As> as() const {
    return {reinterpret_cast<const As*>(in), reinterpret_cast<As*>(out),
            reinterpret_cast<As*>(alternate)};
  }
};

/// One call's arrays, as the kernels see them. Keys are put in the order of rising rank. With
/// `is_argsort`, each key's value is its index in the segment, and the input has none.
template <class KeyBits, bool is_float, class OpaqueValue, bool is_argsort = false>
struct Arrays {
  using Bits = KeyBits;
  using Rank = RankOf<Bits>;
  using Value = OpaqueValue;
  static constexpr bool has_floats = is_float;
  static constexpr bool has_values = !std::is_same_v<Value, NoValues>;
  static constexpr bool has_indices = is_argsort;
  static constexpr std::size_t value_bytes = has_values ? sizeof(Value) : 0;

  Buffers<Bits> keys;
  Buffers<Value> values;
  Ranking<Bits> ranking;

  [[nodiscard]] __device__ Rank rank_of(Rank key) const {
    return has_floats ? ranking(static_cast<Bits>(key)) : key ^ ranking.flip;
  }

  /// A float's zero comes back as +0.
  [[nodiscard]] __device__ Bits key_of(Rank rank) const {
    if constexpr (has_floats) {
      return ranking.hides_key(rank) ? Bits{0} : ranking.key_of(rank);
    } else {
      return static_cast<Bits>(rank ^ ranking.flip);
    }
  }

  /// The value that the input has at `index`, which is `column` in its segment.
  [[nodiscard]] __device__ Value value_at(std::size_t index, std::uint32_t column) const {
    if constexpr (has_indices) {
      return {{column}};
    } else {
      return values.in[index];
    }
  }

  [[nodiscard]] Overlap overlap(std::size_t count) const {
    return overlap_of({keys.in, keys.out, count * sizeof(Bits)},
                      {values.in, values.out, count * value_bytes});
  }

  [[nodiscard]] bool overlap_scratch(const Scratch& scratch, std::size_t count) const {
    return scratch.overlaps(Extent(keys.in, count * sizeof(Bits))) ||
           scratch.overlaps(Extent(keys.out, count * sizeof(Bits))) ||
           scratch.overlaps(Extent(values.in, count * value_bytes)) ||
           scratch.overlaps(Extent(values.out, count * value_bytes));
  }

  void take_alternates(Scratch& scratch, std::size_t count) {
    keys.alternate = scratch.take<Bits>(count);
    values.alternate = scratch.take<Value>(has_values ? count : 0);
  }
};

template <class Arrays>
constexpr bool may_sort_ranks = !Arrays::has_values && sizeof(typename Arrays::Bits) <= 4;

template <class Arrays>
constexpr bool always_sorts_ranks = may_sort_ranks<Arrays> && !Arrays::has_floats;

template <bool is_argsort = false, class Key, class Value>
auto arrays_of(Buffers<Key> keys, Buffers<Value> values, bool descending) {
  return Arrays<BitsOf<Key>, is_float_key<Key>, OpaqueOf<Value>, is_argsort>{
      keys.template as<BitsOf<Key>>(), values.template as<OpaqueOf<Value>>(),
      ranking_of<Key>(!descending)};
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
