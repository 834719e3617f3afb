#pragma once

#include <cstddef>
#include <cstdint>

#include "candidate_heap.hpp"
#include "common/architectures.hpp"

// The textbook top-k, kept for comparison with `DeviceTopK`.

namespace cubscope::heap_topk {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned threads = 256;
constexpr unsigned items_per_thread = 4;
constexpr unsigned tile = threads * items_per_thread;
/// With the queue, such a heap still fits in 48 KiB of shared memory.
constexpr unsigned max_k = 4096;

/// A block a row. All threads filter against the heap's least; one inserts the few that pass.
/// Dynamic shared memory holds k candidates, where k is from 1 to `max_k`.
template <class Key>
__global__ void __launch_bounds__(threads)
    kernel(const Key* input, unsigned n, unsigned k, Key* values, std::uint32_t* indices) {
  extern __shared__ Candidate heap[];
  __shared__ Candidate queue[tile];
  __shared__ unsigned queued;
  const Key* row = input + (std::size_t{blockIdx.x} * n);

  for (unsigned slot = threadIdx.x; slot < k; slot += threads) {
    heap[slot] = 0;
  }
  if (threadIdx.x == 0) {
    queued = 0;
  }

  for (unsigned start = 0; start < n; start += tile) {
    // Load before the barrier, so that memory works while the last tile is being inserted.
    Candidate loaded[items_per_thread];
    for (unsigned item = 0; item < items_per_thread; ++item) {
      const unsigned i = start + (item * threads) + threadIdx.x;
      loaded[item] = i < n ? make_candidate(row[i], i) : 0;
    }
    __syncthreads();

    const Candidate least = heap[0];
    for (const Candidate candidate : loaded) {
      if (candidate > least) {
        queue[atomicAdd(&queued, 1)] = candidate;
      }
    }
    __syncthreads();

    if (threadIdx.x == 0) {
      for (; queued > 0; --queued) {
        offer(heap, k, queue[queued - 1]);
      }
    }
  }
  __syncthreads();

  // Read the keys again: a candidate has lost the sign of a zero.
  for (unsigned slot = threadIdx.x; slot < k; slot += threads) {
    const std::uint32_t index = index_of(heap[slot]);
    values[(std::size_t{blockIdx.x} * k) + slot] = row[index];
    indices[(std::size_t{blockIdx.x} * k) + slot] = index;
  }
}

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::heap_topk
