#include "tests/kernels/topk_call.hpp"

#include "bench/case.hpp"
#include "gpu/cuda_error.hpp"
#include "kernels/device_topk.cuh"

namespace cubscope {

cudaError_t TopKCall::operator()(void* scratch, std::size_t& bytes, const void* keys, void* values,
                                 Array indices, cudaStream_t stream) const {
  const auto with_types = [&]<class Key, class Index>(Key, Index) {
    const auto select =
        largest ? DeviceTopK::largest<Key, Index> : DeviceTopK::smallest<Key, Index>;
    return select(scratch, bytes, static_cast<const Key*>(keys), static_cast<Key*>(values),
                  indices.as<Index>(), {rows, n, k, row_stride, lengths},
                  sorted ? DeviceTopK::Order::best_first : DeviceTopK::Order::any, stream);
  };
  const auto with_key = [&](auto key) {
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
  Keys::visit(type, [&](auto key) { status = with_key(key); });
  return status;
}

kernels::Device current_device() {
  kernels::Device device{};
  check_cuda(kernels::describe_current(device), "describing the device");
  return device;
}

}  // namespace cubscope
