#pragma once

#include <cuda_runtime_api.h>

#include <chrono>

#include "gpu/cuda_handles.hpp"

namespace cubscope {

/// Holds a stream while the host queues work behind it, so that the work then runs without gaps.
class StreamGate {
 public:
  /// The gate opens by itself after this long. Otherwise work that waits for the stream would
  /// deadlock, as would the loading of a module.
  static constexpr std::chrono::milliseconds time_limit{100};

  struct Flags {
    volatile int open;
    volatile int timed_out;
  };

  /// The previous hold has ended.
  void hold(cudaStream_t stream);
  void open() { flags_->open = 1; }
  /// Meaningful once the stream has been waited for.
  [[nodiscard]] bool timed_out() const { return flags_->timed_out != 0; }

 private:
  Pinned<Flags> flags_ = make_pinned<Flags>();
};

}  // namespace cubscope
