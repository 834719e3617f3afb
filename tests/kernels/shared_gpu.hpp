#pragma once

#include <cuda.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "gpu/cuda_handles.hpp"
#include "kernels/common/sizes.hpp"

// Two ways in which a call has less of the GPU than the device reports.

namespace cubscope {

/// Current while it lives.
class GreenContext {
 public:
  explicit GreenContext(unsigned multiprocessors);

 private:
  struct Destroy {
    CUcontext previous;

    void operator()(CUgreenCtx context) const;
  };

  std::unique_ptr<std::remove_pointer_t<CUgreenCtx>, Destroy> context_;
};

/// Blocks on a stream of their own, each of which takes a multiprocessor's shared memory. They run
/// from its making to its end, but for 20 s at most. Nothing may allocate or load a kernel
/// meanwhile, since that can wait for them.
class BusyBlocks {
 public:
  struct Flags {
    unsigned started;
    unsigned may_end;
    unsigned gave_up;
  };

  explicit BusyBlocks(unsigned count);
  BusyBlocks(const BusyBlocks&) = delete;
  BusyBlocks& operator=(const BusyBlocks&) = delete;
  ~BusyBlocks();

  [[nodiscard]] bool are_running() const;

 private:
  Pinned<Flags> flags_ = make_pinned<Flags>();
  Stream stream_ = make_stream(cudaStreamNonBlocking);
};

/// Counted by a kernel, so it is what the current context has.
unsigned usable_multiprocessors();

kernels::Device current_device();

}  // namespace cubscope
