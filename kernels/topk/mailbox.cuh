#pragma once

#include <cstdint>

#include "../common/architectures.hpp"
#include "../common/team.cuh"

// How the blocks of a cluster tell each other what they have found. Each writes its message into
// the shared memory of all, and waits on an mbarrier for theirs. That is one trip, where a cluster
// barrier and a remote read are three. A lone block, as before Hopper, writes only to itself.

namespace cubscope::kernels::topk {
inline namespace CUBSCOPE_ARCHITECTURES {

/// A vector from each lane of a warp.
struct Message {
  uint4 of_lanes[warp_threads];
};

class Mailbox {
 public:
  /// The whole cluster makes these. `inboxes` has room for two messages from each of its `blocks`.
  __device__ Mailbox(Message* inboxes, unsigned blocks)
      : inboxes_(inboxes), blocks_(blocks), own_(blockIdx.x & (blocks - 1)) {
#if __CUDA_ARCH__ >= 900
    if (blocks_ != 1) {
      if (threadIdx.x < 2) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier(threadIdx.x))
                     : "memory");
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
      }
      __syncwarp();
      asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
    }
#endif
  }

  /// Once, before the first `exchange`: waits until all blocks can receive.
  __device__ void open() const {
#if __CUDA_ARCH__ >= 900
    if (blocks_ != 1) {
      asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
    }
#endif
  }

  /// This block's number in the cluster.
  [[nodiscard]] __device__ unsigned own() const { return own_; }

  /// Some whole warps call `write()`, and their first `lanes` send what it gives. Returns all
  /// blocks' messages, which last until the next call. It starts with a block's barrier.
  template <class Write>
  __device__ __forceinline__ const Message* exchange([[maybe_unused]] unsigned lanes, Write write) {
    // A block can be one exchange ahead of another, so two inboxes take turns.
    const unsigned turn = exchanges_ % 2;
    Message* const inbox = inboxes_ + (turn == 0 ? 0 : blocks_);
    uint4* const slot = &inbox[own_].of_lanes[WarpTeam::member()];
    __syncthreads();
    if (BlockTeam::warp() < blocks_) {
      const uint4 vector = write();
      if (blocks_ == 1) {
        *slot = vector;
      } else if (WarpTeam::member() < lanes) {
        send(slot, vector, turn);
      }
    }
    if (blocks_ == 1) {
      __syncthreads();
    } else {
      receive(blocks_ * lanes * unsigned{sizeof(uint4)}, turn);
    }
    ++exchanges_;
    return inbox;
  }

 private:
  __device__ static unsigned barrier(unsigned turn) {
    __shared__ std::uint64_t barriers[2];
    return __cvta_generic_to_shared(barriers + turn);
  }

  __device__ void send([[maybe_unused]] uint4* slot, [[maybe_unused]] uint4 vector,
                       [[maybe_unused]] unsigned turn) const {
#if __CUDA_ARCH__ >= 900
#pragma unroll 1
    for (unsigned to = BlockTeam::warp(); to < blocks_; to += blockDim.x / warp_threads) {
      asm volatile(
          "{ .reg .b32 slot, barrier;\n"
          "  mapa.shared::cluster.u32 slot, %0, %2;\n"
          "  mapa.shared::cluster.u32 barrier, %1, %2;\n"
          "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
          "    [slot], {%3, %4, %5, %6}, [barrier]; }" ::"r"(
              static_cast<unsigned>(__cvta_generic_to_shared(slot))),
          "r"(barrier(turn)), "r"(to), "r"(vector.x), "r"(vector.y), "r"(vector.z), "r"(vector.w)
          : "memory");
    }
#endif
  }

  __device__ void receive([[maybe_unused]] unsigned bytes, [[maybe_unused]] unsigned turn) const {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier(turn)),
                   "r"(bytes)
                   : "memory");
    }
    // The messages are in this block's own memory. An acquire for the cluster would also empty L1.
    for (unsigned tries = 0; tries < max_tries; ++tries) {
      unsigned is_done = 0;
      asm volatile(
          "{ .reg .pred done;\n"
          "  mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2, 1000;\n"  // In ns.
          "  selp.u32 %0, 1, 0, done; }"
          : "=r"(is_done)
          : "r"(barrier(turn)), "r"(exchanges_ / 2 % 2)
          : "memory");
      if (is_done != 0) {
        return __syncwarp();
      }
    }
    __trap();
#endif
  }

  Message* inboxes_;
  unsigned blocks_;
  unsigned own_;
  unsigned exchanges_ = 0;
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels::topk
