#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include <cstdint>

#include "core/key_type.hpp"

namespace cubscope::native {

/// Calls `visitor` with a key of that type. Types of one width and kind share their kernels.
template <class Visitor>
cudaError_t visit_key(int type, Visitor visitor) {
  cudaError_t status = cudaErrorNotSupported;
  const auto visit = [&]<class... Key>(Key... key) {
    ((status = type == static_cast<int>(key_type_of<Key>()) ? visitor(key) : status), ...);
  };
  visit(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{}, std::int8_t{},
        std::int16_t{}, std::int32_t{}, std::int64_t{}, __half{}, __nv_bfloat16{}, 0.F, 0.0);
  return status;
}

constexpr bool has(unsigned flags, unsigned flag) { return (flags & flag) != 0; }

}  // namespace cubscope::native
