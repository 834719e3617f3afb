#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "common/architectures.hpp"
#include "sort/equal_rows.cuh"
#include "sort/one_block.cuh"

namespace cubscope {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A stable sort of keys or pairs, with the result of `cub::DeviceRadixSort` on all bits.
///
/// It takes no bit range: it finds on the device in which bytes the keys differ, and makes no pass
/// over the others. An output may be its input. Any other overlap, of scratch too, is refused
/// with `cudaErrorInvalidValue`, as are a negative count and too little scratch.
///
/// Keys are integers of up to 64 bits or floats of 16 to 64, and keep their bits; -0 equals +0, and
/// a NaN lies beyond the infinity of its sign. Values are trivially copyable, or `cub::NullType`.
///
/// With a null `scratch` a call only sets `scratch_bytes`. Otherwise it queues its work on
/// `stream`: it neither allocates nor waits, and can be captured in a graph. Scratch may hold
/// anything.
struct DeviceSort {
  // NOLINTBEGIN(readability-identifier-naming): CUB's names.
  template <class Key>
  static cudaError_t SortKeys(void* scratch, std::size_t& scratch_bytes, const Key* keys_in,
                              Key* keys_out, std::int64_t n, cudaStream_t stream = nullptr) {
    return sort<Key, NoValues>({scratch, scratch_bytes}, {keys_in, keys_out}, {}, n, false, stream);
  }

  template <class Key>
  static cudaError_t SortKeysDescending(void* scratch, std::size_t& scratch_bytes,
                                        const Key* keys_in, Key* keys_out, std::int64_t n,
                                        cudaStream_t stream = nullptr) {
    return sort<Key, NoValues>({scratch, scratch_bytes}, {keys_in, keys_out}, {}, n, true, stream);
  }

  template <class Key, class Value>
  static cudaError_t SortPairs(void* scratch, std::size_t& scratch_bytes, const Key* keys_in,
                               Key* keys_out, const Value* values_in, Value* values_out,
                               std::int64_t n, cudaStream_t stream = nullptr) {
    return sort<Key, Value>({scratch, scratch_bytes}, {keys_in, keys_out}, {values_in, values_out},
                            n, false, stream);
  }

  template <class Key, class Value>
  static cudaError_t SortPairsDescending(void* scratch, std::size_t& scratch_bytes,
                                         const Key* keys_in, Key* keys_out, const Value* values_in,
                                         Value* values_out, std::int64_t n,
                                         cudaStream_t stream = nullptr) {
    return sort<Key, Value>({scratch, scratch_bytes}, {keys_in, keys_out}, {values_in, values_out},
                            n, true, stream);
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  using NoValues = kernels::sort::NoValues;

  template <class Key, class Value>
  static cudaError_t sort(kernels::Scratch scratch, kernels::sort::Buffers<Key> keys,
                          kernels::sort::Buffers<Value> values, std::int64_t n, bool descending,
                          cudaStream_t stream) {
    namespace sort = kernels::sort;
    if (n < 0 || n > sort::max_items) {
      return cudaErrorInvalidValue;
    }
    const auto count = static_cast<std::size_t>(n);
    const auto arrays = sort::arrays_of(keys, values, descending);
    const sort::RowSort as_row(scratch, arrays, 1, count);
    return scratch.then([&] {
      if (count == 0) {
        return cudaSuccess;
      }
      if (arrays.overlap(count) == kernels::Overlap::other ||
          arrays.overlap_scratch(scratch, count)) {
        return cudaErrorInvalidValue;
      }
      // Wide values would not fit its shared memory.
      if constexpr (sizeof(Value) <= 8) {
        if (count <= sort::one_block_keys(sizeof(Key)) && count > sort::tile_threads) {
          return kernels::Launch{1, sort::tile_threads, stream}(
              sort::sort_in_one_block_kernel<std::decay_t<decltype(arrays)>>, arrays,
              static_cast<unsigned>(count));
        }
      }
      return as_row.template launch<true>(stream);
    });
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope
