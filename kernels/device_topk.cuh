#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "common/architectures.hpp"
#include "common/keys.cuh"
#include "topk/dispatch.cuh"

namespace cubscope {
inline namespace CUBSCOPE_ARCHITECTURES {

/// What a top-k is asked for.
struct TopKArguments {
  struct Shape {
    std::size_t rows;            ///< Below 2^31.
    std::size_t n;               ///< Keys in a row: below 2^32, and at most what an index holds.
    std::size_t k;               ///< At most n.
    std::size_t row_stride = n;  ///< In keys, from one row's start to the next. At least n.
    /// On the device: how many keys each row has, taken as 0 to n. Null if all have n.
    const int* lengths = nullptr;
  };

  enum class Order : std::uint8_t { any, best_first };
};

enum class FloatOrder : std::uint8_t {
  /// -0 equals +0, and a NaN lies beyond the infinity of its sign, as in `cub::DeviceRadixSort`.
  cub,
  /// -0 is less than +0, and all NaNs are equal and the largest, as in `torch.topk`.
  torch,
};

/// The k largest or smallest keys of each row, with their indices in the row.
///
/// Keys are integers or floats of 16, 32 or 64 bits, and indices integers of 32 or 64.
/// Ties go to the lowest index, and `values` gets the keys' original bits. A row of fewer than k
/// keys has its results first; the other slots get the index -1, and as their value the infinity or
/// the limit of the type that loses to every number.
///
/// With a null `scratch` a call only sets `scratch_bytes`. Otherwise it queues its work on
/// `stream`: it neither allocates nor waits, and can be captured in a graph. Scratch may hold
/// anything. `values` and `indices` each take `rows * k` items, and overlap nothing. With
/// a null `values` only the indices are written.
///
/// A call returns `cudaErrorInvalidValue` for scratch that is too small or overlaps an array, and
/// for a shape outside the limits below.
template <FloatOrder floats>
struct DeviceTopKIn : TopKArguments {
  /// So that `nullptr` will do.
  template <class Key>
  using Values = std::add_pointer_t<Key>;

  template <class Key, class Index>
  static cudaError_t largest(void* scratch, std::size_t& scratch_bytes, const Key* keys,
                             Values<Key> values, Index* indices, Shape shape,
                             Order order = Order::any, cudaStream_t stream = nullptr) {
    return select(scratch, scratch_bytes, keys, values, indices, shape, order, stream, true);
  }

  template <class Key, class Index>
  static cudaError_t smallest(void* scratch, std::size_t& scratch_bytes, const Key* keys,
                              Values<Key> values, Index* indices, Shape shape,
                              Order order = Order::any, cudaStream_t stream = nullptr) {
    return select(scratch, scratch_bytes, keys, values, indices, shape, order, stream, false);
  }

 private:
  template <class Key>
  static constexpr auto ranking_of(bool largest) {
    if constexpr (floats == FloatOrder::torch && kernels::is_float_key<Key>) {
      return kernels::TorchRanking<kernels::BitsOf<Key>>::of(kernels::losing_number<Key>(false),
                                                             largest);
    } else {
      return kernels::ranking_of<Key>(largest);
    }
  }

  template <class Key, class Index>
  static cudaError_t select(void* scratch, std::size_t& scratch_bytes, const Key* keys, Key* values,
                            Index* indices, Shape shape, Order order, cudaStream_t stream,
                            bool largest) {
    using kernels::BitsOf;
    using Bits = BitsOf<Key>;
    static_assert(sizeof(Key) > 1, "keys are integers or floats of 16, 32 or 64 bits");
    static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                  "indices are integers of 32 or 64 bits");

    constexpr auto max_index = static_cast<std::size_t>(std::numeric_limits<Index>::max());
    if (shape.rows > INT32_MAX || shape.n > UINT32_MAX || shape.n > max_index ||
        shape.k > shape.n || shape.row_stride < shape.n) {
      return cudaErrorInvalidValue;
    }
    const kernels::topk::Batch<decltype(ranking_of<Key>(largest)), BitsOf<Index>> batch{
        reinterpret_cast<const Bits*>(keys),
        reinterpret_cast<Bits*>(values),
        reinterpret_cast<BitsOf<Index>*>(indices),
        shape.row_stride,
        static_cast<std::uint32_t>(shape.rows),
        static_cast<std::uint32_t>(shape.n),
        static_cast<std::uint32_t>(shape.k),
        ranking_of<Key>(largest),
        shape.lengths,
        kernels::losing_number<Key>(largest),
        order == Order::best_first};
    return kernels::topk::dispatch({scratch, scratch_bytes}, batch, stream);
  }
};

struct DeviceTopK : DeviceTopKIn<FloatOrder::cub> {};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope
