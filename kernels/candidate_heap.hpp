#pragma once

#include <cstdint>

#include "../core/host_device.hpp"
#include "../core/key_bits.hpp"

namespace cubscope {

/// A key of up to 32 bits and its index, packed so that the better candidate is the larger number
/// and ties go to the lower index. No real candidate is 0.
using Candidate = std::uint64_t;

template <class Key>
CUBSCOPE_HOST_DEVICE Candidate make_candidate(Key key, std::uint32_t index) {
  static_assert(sizeof(Key) <= 4);
  return (ordered_bits(key) << 32) | ~index;
}

CUBSCOPE_HOST_DEVICE inline std::uint32_t index_of(Candidate candidate) {
  return ~static_cast<std::uint32_t>(candidate);
}

/// Keeps the `size` best candidates in a min-heap: `heap[0]` is the one to beat. A heap starts as
/// zeros, and `size` is at least 1.
CUBSCOPE_HOST_DEVICE inline void offer(Candidate* heap, unsigned size, Candidate candidate) {
  if (candidate <= heap[0]) {
    return;
  }
  unsigned hole = 0;
  for (unsigned child = 1; child < size; child = (2 * hole) + 1) {
    if (child + 1 < size && heap[child + 1] < heap[child]) {
      ++child;
    }
    if (heap[child] >= candidate) {
      break;
    }
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = candidate;
}

}  // namespace cubscope
