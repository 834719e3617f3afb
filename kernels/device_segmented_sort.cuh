#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cub/util_type.cuh>
#include <type_traits>

#include "common/architectures.hpp"
#include "sort/any_segments.cuh"
#include "sort/equal_rows.cuh"

// The two forms of each of CUB's names.
#define CUBSCOPE_SEGMENTS \
  std::int64_t items, std::int64_t segments, Begins begins, Ends ends, cudaStream_t stream = nullptr

#define CUBSCOPE_SORT_KEYS(name, descending)                                                    \
  template <class Key, class Begins, class Ends>                                                \
  static cudaError_t name(void* scratch, std::size_t& bytes, const Key* keys_in, Key* keys_out, \
                          CUBSCOPE_SEGMENTS) {                                                  \
    return sort<Key, NoValues>({scratch, bytes}, {keys_in, keys_out}, {}, descending, false,    \
                               items, segments, begins, ends, stream);                          \
  }                                                                                             \
  template <class Key, class Begins, class Ends>                                                \
  static cudaError_t name(void* scratch, std::size_t& bytes, DoubleBuffer<Key>& keys,           \
                          CUBSCOPE_SEGMENTS) {                                                  \
    return sort<Key, NoValues>({scratch, bytes}, halves_of(keys), {}, descending, true, items,  \
                               segments, begins, ends, stream);                                 \
  }

#define CUBSCOPE_SORT_PAIRS(name, descending)                                                   \
  template <class Key, class Value, class Begins, class Ends>                                   \
  static cudaError_t name(void* scratch, std::size_t& bytes, const Key* keys_in, Key* keys_out, \
                          const Value* values_in, Value* values_out, CUBSCOPE_SEGMENTS) {       \
    return sort<Key, Value>({scratch, bytes}, {keys_in, keys_out}, {values_in, values_out},     \
                            descending, false, items, segments, begins, ends, stream);          \
  }                                                                                             \
  template <class Key, class Value, class Begins, class Ends>                                   \
  static cudaError_t name(void* scratch, std::size_t& bytes, DoubleBuffer<Key>& keys,           \
                          DoubleBuffer<Value>& values, CUBSCOPE_SEGMENTS) {                     \
    return sort<Key, Value>({scratch, bytes}, halves_of(keys), halves_of(values), descending,   \
                            true, items, segments, begins, ends, stream);                       \
  }

namespace cubscope {
inline namespace CUBSCOPE_ARCHITECTURES {

/// Sorts each segment apart, stably, with the names and arguments of `cub::DeviceSegmentedSort`:
///
///     SortKeys(scratch, scratch_bytes, keys_in, keys_out, items, segments, begins, ends, stream)
///     SortPairs(scratch, scratch_bytes, keys_in, keys_out, values_in, values_out, items, ...)
///
/// Segments may be empty, leave gaps and come in any order, but must not overlap; the outputs' gaps
/// are left as they are. A `cub::DoubleBuffer` may stand for each input and its output. The result
/// is then in the half that was current, among the items that are in no segment.
///
/// Keys are integers of up to 64 bits or floats of 16 to 64, and keep their bits; -0 equals +0, and
/// a NaN lies beyond the infinity of its sign. Values are trivially copyable, or `cub::NullType`.
///
/// With a null `scratch` a call only sets `scratch_bytes`. Otherwise it queues its work on
/// `stream`: it neither allocates nor waits, and can be captured in a graph. Scratch may hold
/// anything. A call returns `cudaErrorInvalidValue` for too little scratch, a negative count, or an
/// array that it would write and that overlaps keys or values.
class DeviceSegmentedSort {
  // NOLINTBEGIN(readability-identifier-naming): CUB's names.
  using NoValues = kernels::sort::NoValues;
  template <class Item>
  using Buffers = kernels::sort::Buffers<Item>;
  template <class Item>
  using DoubleBuffer = CUB_NS_QUALIFIER::DoubleBuffer<Item>;

 public:
  CUBSCOPE_SORT_KEYS(SortKeys, false)
  CUBSCOPE_SORT_KEYS(SortKeysDescending, true)
  CUBSCOPE_SORT_KEYS(StableSortKeys, false)
  CUBSCOPE_SORT_KEYS(StableSortKeysDescending, true)
  CUBSCOPE_SORT_PAIRS(SortPairs, false)
  CUBSCOPE_SORT_PAIRS(SortPairsDescending, true)
  CUBSCOPE_SORT_PAIRS(StableSortPairs, false)
  CUBSCOPE_SORT_PAIRS(StableSortPairsDescending, true)

  /// Sorts `rows` of `n` keys, which lie end to end, and gives each key's index in its row. Indices
  /// are integers of 32 or 64 bits; n is below 2^32, and at most what an index holds.
  template <class Key, class Index>
  static cudaError_t SortRows(void* scratch, std::size_t& bytes, const Key* keys_in, Key* keys_out,
                              Index* indices, std::int64_t rows, std::int64_t n,
                              cudaStream_t stream = nullptr) {
    return sort_rows<Key>({scratch, bytes}, {keys_in, keys_out}, indices, false, rows, n, stream);
  }

  template <class Key, class Index>
  static cudaError_t SortRowsDescending(void* scratch, std::size_t& bytes, const Key* keys_in,
                                        Key* keys_out, Index* indices, std::int64_t rows,
                                        std::int64_t n, cudaStream_t stream = nullptr) {
    return sort_rows<Key>({scratch, bytes}, {keys_in, keys_out}, indices, true, rows, n, stream);
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  template <class Item>
  static Buffers<Item> halves_of(DoubleBuffer<Item>& both) {
    return {both.Current(), both.Alternate()};
  }

  template <class Key, class Value, class Begins, class Ends>
  static cudaError_t sort(kernels::Scratch scratch, Buffers<Key> keys, Buffers<Value> values,
                          bool descending, bool in_place, std::int64_t items, std::int64_t segments,
                          Begins begins, Ends ends, cudaStream_t stream) {
    if (items < 0 || items > kernels::sort::max_items || segments < 0) {
      return cudaErrorInvalidValue;
    }
    return kernels::sort::sort_any_segments(
        scratch, kernels::sort::arrays_of(keys, values, descending), in_place,
        static_cast<std::size_t>(items), static_cast<std::size_t>(segments), begins, ends, stream);
  }

  template <class Key, class Index>
  static cudaError_t sort_rows(kernels::Scratch scratch, Buffers<Key> keys, Index* indices,
                               bool descending, std::int64_t rows, std::int64_t n,
                               cudaStream_t stream) {
    static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                  "indices are integers of 32 or 64 bits");
    constexpr std::int64_t longest =
        std::is_signed_v<Index> && sizeof(Index) == 4 ? INT32_MAX : UINT32_MAX;
    if (rows < 0 || rows > INT32_MAX || n < 0 || n > longest ||
        rows * n > kernels::sort::max_items) {
      return cudaErrorInvalidValue;
    }
    return kernels::sort::sort_equal_rows(
        scratch, kernels::sort::arrays_of<true>(keys, Buffers<Index>{nullptr, indices}, descending),
        static_cast<std::size_t>(rows), static_cast<std::size_t>(n), stream);
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope

#undef CUBSCOPE_SEGMENTS
#undef CUBSCOPE_SORT_KEYS
#undef CUBSCOPE_SORT_PAIRS
