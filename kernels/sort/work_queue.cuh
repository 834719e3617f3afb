#pragma once

#include <cstdint>
#include <cuda/atomic>

#include "../common/architectures.hpp"
#include "plan.hpp"

// Hands the work of several passes to the blocks of one kernel, as numbered tickets. They go out in
// order, so a block waits only for work that running blocks have taken, however few blocks the GPU
// has room for.

namespace cubscope::kernels::sort {
inline namespace CUBSCOPE_ARCHITECTURES {

/// In scratch, and zero at first.
struct QueueProgress {
  alignas(128) unsigned taken;
  alignas(128) unsigned done;
};

class WorkQueue {
 public:
  /// What a block makes of a ticket.
  enum class Taken : std::uint8_t {
    work,
    /// Its pass is about to end, so others wait for its report.
    late_work,
    /// The block takes no more.
    nothing,
  };

  /// The whole block makes this.
  __device__ explicit WorkQueue(QueueProgress& progress) : progress_(progress) {
    if (threadIdx.x == 0) {
      shared() = {};
    }
  }

  /// For the work with this `number` in a pass of so many.
  __device__ static Taken work_at(unsigned number, unsigned pass_tickets) {
    return number + gridDim.x < pass_tickets ? Taken::work : Taken::late_work;
  }

  /// The whole block calls this, once it has done its work before. One thread calls
  /// `accept(ticket)`, which tells the others through shared memory.
  template <class Accept>
  __device__ __forceinline__ void take(Accept accept) const {
    __syncthreads();
    if (threadIdx.x == 0) {
      const unsigned ticket = atomicAdd(&progress_.taken, 1);
      // A report waits for the block's stores, so most are put off.
      if (shared().last == Taken::late_work) {
        report();
      }
      shared().last = accept(ticket);
      if (shared().last == Taken::nothing) {
        report();
      } else {
        ++shared().unreported;
      }
    }
    __syncthreads();
  }

  /// For `accept`: returns once the tickets below `end`, the first of a pass, are done.
  __device__ __forceinline__ void wait_for(unsigned end) const {
    if (end <= shared().known_done) {
      return;
    }
    report();
#pragma unroll 1
    for (unsigned tries = 0; Counter(progress_.done).load(cuda::std::memory_order_acquire) < end;
         ++tries) {
      if (tries == max_tries) {
        __trap();
      }
      // Each acquire empties L1, which the multiprocessor's other blocks are using.
      __nanosleep(200);
    }
    shared().known_done = end;
  }

 private:
  using Counter = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

  struct State {
    unsigned unreported;
    unsigned known_done;
    Taken last;
  };

  __device__ static State& shared() {
    __shared__ State state;
    return state;
  }

  __device__ __forceinline__ void report() const {
    if (shared().unreported != 0) {
      Counter(progress_.done).fetch_add(shared().unreported, cuda::std::memory_order_release);
      shared().unreported = 0;
    }
  }

  QueueProgress& progress_;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::sort
