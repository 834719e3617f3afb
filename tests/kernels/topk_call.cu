#include "tests/kernels/topk_call.hpp"

#include "bench/case.hpp"
#include "kernels/device_topk.cuh"

namespace cubscope {

template <Build build>
cudaError_t select_as_built(const TopKCall& call, void* scratch, std::size_t& bytes,
                            const void* keys, void* values, Array indices, cudaStream_t stream) {
  const auto with_types = [&]<class Key, class Index, class TopK = DeviceTopK>(Key, Index,
                                                                               TopK = {}) {
    const auto select =
        call.largest ? TopK::template largest<Key, Index> : TopK::template smallest<Key, Index>;
    return select(scratch, bytes, static_cast<const Key*>(keys), static_cast<Key*>(values),
                  indices.as<Index>(), {call.rows, call.n, call.k, call.row_stride, call.lengths},
                  call.sorted ? DeviceTopK::Order::best_first : DeviceTopK::Order::any, stream);
  };
  const auto with_key = [&](auto key) {
#ifdef CUBSCOPE_NATIVE_BUILD
    if constexpr (std::is_same_v<decltype(key), float> ||
                  std::is_same_v<decltype(key), __nv_bfloat16>) {
      if (call.as_torch) {
        return with_types(key, std::uint32_t{}, DeviceTopKIn<FloatOrder::torch>{});
      }
    }
#endif
    if constexpr (sizeof(key) == 4) {
      if (indices.type == KeyType::i64) {
        return with_types(key, std::int64_t{});
      }
    }
    return with_types(key, std::uint32_t{});
  };
  using Keys = TypeList<std::uint16_t, std::uint32_t, std::uint64_t, std::int16_t, std::int32_t,
                        std::int64_t, __half, __nv_bfloat16, float, double>;
  cudaError_t status = cudaSuccess;
  Keys::visit(call.type, [&](auto key) { status = with_key(key); });
  return status;
}

template <Build build>
const void* top_k_entry() {
  return reinterpret_cast<const void*>(&DeviceTopK::largest<float, std::uint32_t>);
}

template cudaError_t select_as_built<Build::CUBSCOPE_KERNEL_BUILD>(const TopKCall&, void*,
                                                                   std::size_t&, const void*, void*,
                                                                   Array, cudaStream_t);
template const void* top_k_entry<Build::CUBSCOPE_KERNEL_BUILD>();

}  // namespace cubscope
