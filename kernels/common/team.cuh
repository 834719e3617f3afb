#pragma once

#include <cub/warp/warp_scan.cuh>

#include "architectures.hpp"
#include "sizes.hpp"

// A team is the threads that work together: a warp, or a block of a power of two. Both have
// the same collectives, which all members call, so that an algorithm is written once for either.

namespace cubscope::kernels {
inline namespace CUBSCOPE_ARCHITECTURES {

constexpr unsigned all_lanes = ~0U;

__device__ inline unsigned popcount(unsigned bits) { return __popc(bits); }
__device__ inline unsigned highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }
__device__ inline unsigned lowest_bit(unsigned bits) { return __ffs(static_cast<int>(bits)) - 1; }

struct WarpTeam {
  __device__ static unsigned size() { return warp_threads; }
  __device__ static unsigned member() { return threadIdx.x % warp_threads; }
  __device__ static unsigned warp() { return 0; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static bool any(bool holds) { return __any_sync(all_lanes, holds ? 1 : 0) != 0; }

  template <class Count>
  __device__ static Count exclusive_sum(Count count) {
    using Scan = CUB_NS_QUALIFIER::WarpScan<Count>;
    typename Scan::TempStorage unused_by_shuffles;
    Count before = 0;
    Scan(unused_by_shuffles).ExclusiveSum(count, before);
    return before;
  }

  __device__ static unsigned sum(unsigned count) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, count);
#else
    return __shfl_sync(all_lanes, exclusive_sum(count) + count, warp_threads - 1);
#endif
  }

#if __CUDA_ARCH__ >= 800
  __device__ static unsigned reduce_max(unsigned rank) {
    return __reduce_max_sync(all_lanes, rank);
  }
#endif

  template <class Rank>
  __device__ static Rank reduce_max(Rank rank) {
    for (int distance = 1; distance < 32; distance *= 2) {
      rank = max(rank, __shfl_xor_sync(all_lanes, rank, distance));
    }
    return rank;
  }

  /// Leaves every member with the least `low` and the largest `high`.
  template <class Rank>
  __device__ static void reduce_min_max(Rank& low, Rank& high) {
    low = ~reduce_max(~low);
    high = reduce_max(high);
  }
};

/// Two calls of the same function need a `sync` between them.
struct BlockTeam {
  __device__ static unsigned size() { return blockDim.x; }
  __device__ static unsigned member() { return threadIdx.x; }
  __device__ static unsigned warp() { return threadIdx.x / warp_threads; }
  __device__ static void sync() { __syncthreads(); }
  /// Also a `sync`.
  __device__ static bool any(bool holds) { return __syncthreads_or(holds ? 1 : 0) != 0; }

  __device__ static unsigned exclusive_sum(unsigned count) {
    const unsigned before = WarpTeam::exclusive_sum(count);
    return before + sum_of_earlier_warps(before + count);
  }

  /// Each warp's count is that of its last lane.
  __device__ static unsigned sum_of_earlier_warps(unsigned count) {
    __shared__ unsigned warp_sums[warp_threads];
    const unsigned lane = WarpTeam::member();
    if (lane == warp_threads - 1) {
      warp_sums[warp()] = count;
    }
    sync();
    return WarpTeam::sum(lane < warp() ? warp_sums[lane] : 0);
  }

  template <class Rank>
  __device__ static void reduce_min_max(Rank& low, Rank& high) {
    __shared__ Rank lows[warp_threads];
    __shared__ Rank highs[warp_threads];
    WarpTeam::reduce_min_max(low, high);
    if (WarpTeam::member() == 0) {
      lows[warp()] = low;
      highs[warp()] = high;
    }
    sync();
    const unsigned other = WarpTeam::member() & ((size() / warp_threads) - 1);
    low = lows[other];
    high = highs[other];
    WarpTeam::reduce_min_max(low, high);
  }
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels
