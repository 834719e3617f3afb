#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "core/text.hpp"

namespace cubscope {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t status, std::string_view action)
      : std::runtime_error(
            concat(action, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ')')),
        status_(status) {}

  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  cudaError_t status_;
};

class OutOfMemory : public std::runtime_error {
 public:
  explicit OutOfMemory(std::size_t bytes)
      : std::runtime_error(concat("cannot allocate ", bytes, " bytes")), bytes_(bytes) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::size_t bytes_;
};

/// `action` reads as the start of the message: "sorting: an illegal memory access...".
inline void check_cuda(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess) {
    throw CudaError(status, action);
  }
}

inline void check_launch(std::string_view kernel) { check_cuda(cudaGetLastError(), kernel); }

/// For destructors, which cannot throw. A release fails only once the context is lost, and the
/// call that lost it has reported that.
inline void check_release(cudaError_t status) {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
  }
}

}  // namespace cubscope
