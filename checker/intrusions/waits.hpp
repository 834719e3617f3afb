#pragma once

#include <cuda.h>

#include <atomic>
#include <chrono>

#include "checker/rules/platform.hpp"

// All the places where the checker waits for a program's work. That work may itself be waiting for
// the program, so a wait has a limit unless the work is known to end.

namespace cubscope {

/// Safe to use from several threads.
class StreamWaits {
 public:
  explicit StreamWaits(Platform& platform) : platform_(platform) {}

  /// False if the stream may be held until the program goes on, as a benchmark's is.
  bool for_any_work(cudaStream_t stream);

  /// For a call on a stream that was idle before it. Throws `CudaError` if the GPU has faulted.
  bool for_call(Executor executor, bool is_known_to_end);

 private:
  static constexpr std::chrono::microseconds most_patience = std::chrono::seconds(2);

  Platform& platform_;
  std::atomic<std::chrono::microseconds> patience_ = most_patience;
};

/// False if the context has failed, or is still busy after five seconds.
bool comes_to_rest(Platform& platform, CUcontext context);

}  // namespace cubscope
