#pragma once

#include <cstddef>
#include <optional>

#include "checker/rules/call.hpp"

// All the ways in which the checker runs a program's own code once more.

namespace cubscope {

/// An iterator or a functor that is shown to have no effects; or else empty.
class PureCode {
 public:
  PureCode() = default;
  explicit PureCode(const checked::UserCode& code);

  explicit operator bool() const { return code_.run != nullptr; }

  /// Queues the work. Throws `CudaError`.
  void run(checked::UserCode::Work work, cudaStream_t stream) const;

 private:
  checked::UserCode code_;
};

/// Makes the call as a size query, which does no work. Nothing if that fails.
std::optional<std::size_t> ask_for_size(const Call& call);

}  // namespace cubscope
