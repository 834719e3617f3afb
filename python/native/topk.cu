#include "kernels/device_topk.cuh"
#include "python/native/calls.h"
#include "python/native/key_types.cuh"

namespace cubscope::native {
namespace {

using Order = TopKArguments::Order;

template <class Key>
struct TopKCall {
  void* scratch;
  std::size_t& bytes;
  const Key* keys;
  Key* values;
  void* indices;
  TopKArguments::Shape shape;
  bool largest;
  cudaStream_t stream;

  template <FloatOrder floats, class Index>
  [[nodiscard]] cudaError_t select(Order order) const {
    const auto call = largest ? DeviceTopKIn<floats>::template largest<Key, Index>
                              : DeviceTopKIn<floats>::template smallest<Key, Index>;
    return call(scratch, bytes, keys, values, static_cast<Index*>(indices), shape, order, stream);
  }

  /// As PyTorch does for a large k: it selects in one order of floats, and sorts in another.
  [[nodiscard]] cudaError_t select_in_radix_order(Order order) const {
    using Bits = kernels::BitsOf<Key>;
    if (!kernels::is_float_key<Key> || order == Order::any) {
      return select<FloatOrder::torch, std::int64_t>(order);
    }
    const cudaError_t status = select<FloatOrder::torch, std::int64_t>(Order::any);
    if (status != cudaSuccess || scratch == nullptr || shape.rows == 0) {
      return status;
    }
    const kernels::topk::Batch<kernels::Ranking<Bits>, std::uint64_t> results{
        reinterpret_cast<const Bits*>(keys),    reinterpret_cast<Bits*>(values),
        static_cast<std::uint64_t*>(indices),   shape.row_stride,
        static_cast<std::uint32_t>(shape.rows), static_cast<std::uint32_t>(shape.n),
        static_cast<std::uint32_t>(shape.k),    kernels::ranking_of<Key>(largest)};
    return kernels::topk::sort_results(results, stream);
  }
};

}  // namespace
}  // namespace cubscope::native

cudaError_t cubscope_topk(void* scratch, size_t* bytes, int type, unsigned flags, const void* keys,
                          void* values, void* indices, int64_t rows, int64_t n, int64_t k,
                          int64_t row_stride, cudaStream_t stream) {
  using namespace cubscope;
  using native::has;
  using native::Order;
  // A negative one becomes too large, and is refused as that.
  const TopKArguments::Shape shape{static_cast<size_t>(rows), static_cast<size_t>(n),
                                   static_cast<size_t>(k), static_cast<size_t>(row_stride)};
  const Order order = has(flags, cubscope_best_first) ? Order::best_first : Order::any;
  size_t& size = *bytes;
  return native::visit_key(type, [&]<class Key>(Key) {
    if constexpr (sizeof(Key) > 1) {
      const native::TopKCall<Key> call{
          scratch, size,  static_cast<const Key*>(keys),   static_cast<Key*>(values),
          indices, shape, has(flags, cubscope_descending), stream};
      if (!has(flags, cubscope_wide_indices)) {
        return call.template select<FloatOrder::cub, uint32_t>(order);
      }
      return has(flags, cubscope_radix_order)
                 ? call.select_in_radix_order(order)
                 : call.template select<FloatOrder::torch, int64_t>(order);
    } else {
      return cudaErrorNotSupported;
    }
  });
}
