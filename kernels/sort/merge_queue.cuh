#pragma once

#include <cuda/atomic>

#include "../common/architectures.hpp"
#include "plan.hpp"

// Hands the parts of all merge passes to the blocks of one kernel. They go out in order, so a block
// waits only for parts that running blocks have taken, however few blocks the GPU has room for.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// In scratch, and zero at first. Parts are numbered through all passes, and are fewer than 2^30.
struct MergeProgress {
  alignas(128) unsigned taken;
  alignas(128) unsigned made;
};

class MergeQueue {
 public:
  struct Part {
    int pass;
    unsigned number;
  };

  /// The whole block makes this. Each of the `passes` has so many `parts`.
  __device__ MergeQueue(MergeProgress& progress, unsigned parts, int passes) : progress_(progress) {
    if (threadIdx.x == 0) {
      shared() = {{0, 0}, parts, passes, 0};
      next_ = atomicAdd(&progress_.taken, 1);
    }
  }

  /// The whole block calls this, once it has made the part before. It returns when the earlier
  /// passes are done, and is false if no part is left.
  __device__ __forceinline__ bool take(Part& part) {
    __syncthreads();
    if (threadIdx.x == 0) {
      advance();
    }
    __syncthreads();
    part = shared().current;
    return part.pass < shared().passes;
  }

 private:
  struct State {
    Part current;
    unsigned parts;
    int passes;
    unsigned unreported;  ///< Parts that the block has made in the current pass.
  };

  __device__ static State& shared() {
    __shared__ State state;
    return state;
  }

  __device__ __forceinline__ void advance() {
    State& state = shared();
    const Part part{static_cast<int>(next_ / state.parts), next_ % state.parts};
    // On leaving a pass, report the block's parts of it, and wait for all parts of the passes
    // before the new one. Nothing waits for the last pass.
    if (part.pass != state.current.pass && state.current.pass + 1 < state.passes) {
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> made(progress_.made);
      made.fetch_add(state.unreported, cuda::std::memory_order_release);
      state.unreported = 0;
      if (part.pass < state.passes) {
        wait_for(next_ - part.number);
      }
    }
    state.current = part;
    ++state.unreported;
    // Its answer arrives while the block works.
    next_ = atomicAdd(&progress_.taken, 1);
  }

  __device__ __forceinline__ void wait_for(unsigned parts) const {
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> made(progress_.made);
    for (unsigned tries = 0; made.load(cuda::std::memory_order_acquire) < parts; ++tries) {
      if (tries == max_tries) {
        __trap();
      }
    }
  }

  MergeProgress& progress_;
  unsigned next_ = 0;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
