#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "topk/dispatch.cuh"

namespace cubscope {

/// The k largest or smallest keys of each row, with their indices in the row.
///
/// Keys are integers or floats of 16, 32 or 64 bits, and indices integers of 32 or 64. The order is
/// that of `cub::DeviceRadixSort`: -0 equals +0, and a NaN lies beyond the infinity of its sign.
/// Ties go to the lowest index, and `values` gets the keys' original bits.
///
/// With a null `scratch` a call only sets `scratch_bytes`. Otherwise it queues its work on
/// `stream`: it neither allocates nor waits, and can be captured in a graph. Scratch may hold
/// anything. `values` and `indices` each take `rows * k` items, and overlap nothing.
///
/// A call returns `cudaErrorInvalidValue` for too little scratch, or for a shape outside the limits
/// below.
struct DeviceTopK {
  struct Shape {
    std::size_t rows;            ///< Below 2^31.
    std::size_t n;               ///< Keys in a row: below 2^32, and at most what an index holds.
    std::size_t k;               ///< At most n.
    std::size_t row_stride = n;  ///< In keys, from one row's start to the next. At least n.
  };

  enum class Order : std::uint8_t { any, best_first };

  template <class Key, class Index>
  static cudaError_t largest(void* scratch, std::size_t& scratch_bytes, const Key* keys,
                             Key* values, Index* indices, Shape shape, Order order = Order::any,
                             cudaStream_t stream = nullptr) {
    return select(scratch, scratch_bytes, keys, values, indices, shape, order, stream, true);
  }

  template <class Key, class Index>
  static cudaError_t smallest(void* scratch, std::size_t& scratch_bytes, const Key* keys,
                              Key* values, Index* indices, Shape shape, Order order = Order::any,
                              cudaStream_t stream = nullptr) {
    return select(scratch, scratch_bytes, keys, values, indices, shape, order, stream, false);
  }

 private:
  template <class T>
  using BitsOf =
      std::conditional_t<sizeof(T) == 2, std::uint16_t,
                         std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

  template <class Key, class Index>
  static cudaError_t select(void* scratch, std::size_t& scratch_bytes, const Key* keys, Key* values,
                            Index* indices, Shape shape, Order order, cudaStream_t stream,
                            bool largest) {
    using Bits = BitsOf<Key>;
    constexpr bool is_float = std::is_floating_point_v<Key> || std::is_same_v<Key, __half> ||
                              std::is_same_v<Key, __nv_bfloat16>;
    static_assert((is_float || std::is_integral_v<Key>) && sizeof(Key) == sizeof(Bits),
                  "keys are integers or floats of 16, 32 or 64 bits");
    static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                  "indices are integers of 32 or 64 bits");

    constexpr auto max_index = static_cast<std::size_t>(std::numeric_limits<Index>::max());
    if (shape.rows > INT32_MAX || shape.n > UINT32_MAX || shape.n > max_index ||
        shape.k > shape.n || shape.row_stride < shape.n) {
      return cudaErrorInvalidValue;
    }
    const topk::Batch<Bits, BitsOf<Index>> batch{
        reinterpret_cast<const Bits*>(keys),
        reinterpret_cast<Bits*>(values),
        reinterpret_cast<BitsOf<Index>*>(indices),
        shape.row_stride,
        static_cast<std::uint32_t>(shape.rows),
        static_cast<std::uint32_t>(shape.n),
        static_cast<std::uint32_t>(shape.k),
        topk::Ranking<Bits>::of(is_float, std::is_signed_v<Key>, largest)};
    return topk::dispatch(scratch, scratch_bytes, batch, order == Order::best_first, stream);
  }
};

}  // namespace cubscope
