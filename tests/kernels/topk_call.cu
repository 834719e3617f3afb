#include "tests/kernels/topk_call.hpp"

#include <stdexcept>

#include "kernels/device_topk.cuh"
#include "validators/cuda_error.hpp"

namespace cubscope {

cudaError_t TopKCall::operator()(void* scratch, std::size_t& bytes, const void* keys, void* values,
                                 Array indices, cudaStream_t stream) const {
  const auto with_types = [&]<class Key, class Index>(Key, Index) {
    const auto select =
        largest ? DeviceTopK::largest<Key, Index> : DeviceTopK::smallest<Key, Index>;
    return select(scratch, bytes, static_cast<const Key*>(keys), static_cast<Key*>(values),
                  indices.as<Index>(), {rows, n, k, row_stride},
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
  switch (type) {
    case KeyType::u16:
      return with_key(std::uint16_t{});
    case KeyType::u32:
      return with_key(std::uint32_t{});
    case KeyType::u64:
      return with_key(std::uint64_t{});
    case KeyType::i16:
      return with_key(std::int16_t{});
    case KeyType::i32:
      return with_key(std::int32_t{});
    case KeyType::i64:
      return with_key(std::int64_t{});
    case KeyType::f16:
      return with_key(__half{});
    case KeyType::bf16:
      return with_key(__nv_bfloat16{});
    case KeyType::f32:
      return with_key(float{});
    case KeyType::f64:
      return with_key(double{});
    default:
      throw std::logic_error("DeviceTopK takes no 8-bit keys");
  }
}

topk::Device current_device() {
  topk::Device device{};
  check_cuda(topk::describe_current(device), "describing the device");
  return device;
}

}  // namespace cubscope
