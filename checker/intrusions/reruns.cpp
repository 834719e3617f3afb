#include "checker/intrusions/reruns.hpp"

#include "gpu/cuda_error.hpp"

namespace cubscope {

PureCode::PureCode(const checked::UserCode& code) {
  if (code.has_no_effects != nullptr && code.has_no_effects()) {
    code_ = code;
  }
}

void PureCode::run(checked::UserCode::Work work, cudaStream_t stream) const {
  check_cuda(*this ? code_.run(code_.object, work, stream) : cudaErrorNotPermitted,
             "running an iterator or a functor");
}

std::optional<std::size_t> ask_for_size(const Call& call) {
  std::size_t bytes = 0;
  // CUB would take a pending error away from the real call.
  if (call.pending_error != cudaSuccess ||
      call.invoke(call.closure, nullptr, bytes) != cudaSuccess) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace cubscope
