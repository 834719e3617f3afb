#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_scan.cuh>

#include "kernels/common/launch.cuh"
#include "python/native/nan_runs.hpp"

// Brings the NaNs of sorted rows together at one end, as a sort by comparisons leaves them. Most
// rows need nothing, which their two ends show.

namespace cubscope::native {

template <class Bits>
struct SortedRows {
  const Bits* keys_in;
  Bits* keys_out;
  std::int64_t* indices;  ///< May be null.
  std::size_t rows;
  std::size_t n;
  NanOrder<Bits> order;
};

constexpr unsigned keys_a_thread = 8;

/// Towards the end that the NaNs leave.
template <unsigned threads, class Item>
__device__ void move_numbers(Item* row, std::size_t n, NanRuns runs, bool nans_first) {
  const auto at = [&](std::size_t place) -> Item& {
    return row[nans_first ? n - 1 - place : place];
  };
  const std::size_t numbers = runs.astray == 0 ? 0 : n - runs.total;
  for (std::size_t start = 0; start < numbers; start += std::size_t{threads} * keys_a_thread) {
    Item items[keys_a_thread];
    for (unsigned i = 0; i < keys_a_thread; ++i) {
      const std::size_t place = start + ((i * threads) + threadIdx.x);
      items[i] = place < numbers ? at(place + runs.astray) : Item{};
    }
    __syncthreads();
    for (unsigned i = 0; i < keys_a_thread; ++i) {
      if (const std::size_t place = start + ((i * threads) + threadIdx.x); place < numbers) {
        at(place) = items[i];
      }
    }
  }
}

/// From the input, since the sort has put them in the order of their bits.
template <unsigned threads, class Bits>
__device__ void write_nans(const SortedRows<Bits>& all, std::size_t row_start, std::size_t count) {
  using Scan = CUB_NS_QUALIFIER::BlockScan<unsigned, threads>;
  __shared__ typename Scan::TempStorage scan;
  const Bits* const input = all.keys_in + row_start;
  std::size_t next = row_start + (all.order.nans_first ? 0 : all.n - count);
  for (std::size_t start = 0; start < all.n; start += std::size_t{threads} * keys_a_thread) {
    const std::size_t first = start + (std::size_t{threadIdx.x} * keys_a_thread);
    unsigned nans = 0;
    for (unsigned i = 0; i < keys_a_thread; ++i) {
      nans |= first + i < all.n && all.order.is_nan(input[first + i]) ? 1U << i : 0;
    }
    unsigned before = 0;
    unsigned total = 0;
    __syncthreads();
    Scan(scan).ExclusiveSum(static_cast<unsigned>(__popc(nans)), before, total);
    for (std::size_t place = next + before; nans != 0; nans &= nans - 1, ++place) {
      const std::size_t column = first + __ffs(static_cast<int>(nans)) - 1;
      all.keys_out[place] = input[column];
      if (all.indices != nullptr) {
        all.indices[place] = static_cast<std::int64_t>(column);
      }
    }
    next += total;
  }
}

/// A thread looks at a row, and the block then mends each that needs it.
template <unsigned threads, class Bits>
__global__ void __launch_bounds__(threads)
    gather_nans_kernel(SortedRows<Bits> all, unsigned rows_a_block) {
  __shared__ NanRuns runs[threads];
  const std::size_t first_row = std::size_t{blockIdx.x} * rows_a_block;
  const std::size_t own_row = first_row + threadIdx.x;
  kernels::wait_for_previous_kernel();
  const NanRuns own = threadIdx.x < rows_a_block && own_row < all.rows
                          ? all.order.runs_to_mend(all.keys_out + (own_row * all.n), all.n)
                          : NanRuns{};
  runs[threadIdx.x] = own;
  if (__syncthreads_or(own.total != 0) == 0) {
    return;
  }
  for (unsigned row = 0; row < rows_a_block; ++row) {
    if (const std::size_t start = (first_row + row) * all.n; runs[row].total != 0) {
      move_numbers<threads>(all.keys_out + start, all.n, runs[row], all.order.nans_first);
      if (all.indices != nullptr) {
        move_numbers<threads>(all.indices + start, all.n, runs[row], all.order.nans_first);
      }
      write_nans<threads>(all, start, runs[row].total);
    }
  }
}

template <class Bits>
cudaError_t gather_nans(const SortedRows<Bits>& all, cudaStream_t stream) {
  // Enough blocks to fill a GPU, should every row need mending.
  const auto rows_a_block = static_cast<unsigned>(std::clamp<std::size_t>(all.rows / 4096, 1, 32));
  const bool is_short = all.n <= 1024;
  const kernels::Launch launch{kernels::divide_up(all.rows, rows_a_block), is_short ? 32U : 512U,
                               stream, 0, kernels::Start::programmatic};
  return launch(is_short ? gather_nans_kernel<32, Bits> : gather_nans_kernel<512, Bits>, all,
                rows_a_block);
}

}  // namespace cubscope::native
