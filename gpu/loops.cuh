#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "gpu/cuda_error.hpp"
#include "gpu/executor.hpp"
#include "gpu/host_parts.hpp"

// Loops over indices that run one body on the host or on the device. They use nothing of CUB or
// Thrust, so no primitive is ever checked by itself.
//
// In a header, a function that gives them a lambda must be `static`. nvcc keeps a lambda's state in
// each file, so a copy of the function that the linker shares between files can crash.

namespace cubscope {
namespace detail {

constexpr unsigned loop_threads = 256;

inline unsigned loop_blocks(std::size_t count) {
  constexpr std::size_t enough_to_fill_a_gpu = 2048;
  return static_cast<unsigned>(std::min((count / loop_threads) + 1, enough_to_fill_a_gpu));
}

template <class Body>
__device__ void stride_over_grid(std::size_t count, Body body) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < count;
       i += stride) {
    body(i);
  }
}

/// A grid-stride loop: each index is visited once, whatever the size of the grid.
template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  stride_over_grid(count, body);
}

/// Each thread has a Total in shared memory, of which a block has 48 KiB.
template <class Total>
constexpr unsigned fold_threads = sizeof(Total) <= 192 ? loop_threads : loop_threads / 2;

/// Folds each block's share of the terms into `block_totals[blockIdx.x]`, which the host combines.
/// `Total::add` must commute. A block has exactly `fold_threads<Total>` threads, a power of two.
template <class Total, class Term>
__global__ void fold_kernel(std::size_t count, Term term, Total* block_totals) {
  // Shared memory cannot run Total's member initialisers.
  alignas(Total) __shared__ unsigned char storage[fold_threads<Total> * sizeof(Total)];
  auto* totals = reinterpret_cast<Total*>(storage);

  Total mine;
  stride_over_grid(count, [&](std::size_t i) { mine.add(term(i)); });
  totals[threadIdx.x] = mine;
  // A tree: at each level the lower half of the threads takes in the upper half.
  for (unsigned half = fold_threads<Total> / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      totals[threadIdx.x].add(totals[threadIdx.x + half]);
    }
  }
  if (threadIdx.x == 0) {
    block_totals[blockIdx.x] = totals[0];
  }
}

}  // namespace detail

/// Calls `body(i)` for every i below `count`, in any order. Does not wait for the device.
template <class Body>
void for_each_index(Executor executor, std::size_t count, Body body) {
  if (executor.on_device()) {
    detail::
        for_each_kernel<<<detail::loop_blocks(count), detail::loop_threads, 0, executor.stream()>>>(
            count, body);
    check_launch("launching a loop");
    return;
  }
  for_each_host_part(count, [&](std::size_t /*part*/, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      body(i);
    }
  });
}

/// Combines `term(i)` for every i below `count` with `Total::add`, in any order, and waits.
/// A default-constructed `Total` is the identity.
template <class Total, class Term>
Total fold(Executor executor, std::size_t count, Term term) {
  std::vector<Total> parts;
  if (executor.on_device()) {
    const unsigned blocks = detail::loop_blocks(count);
    const Memory on_device(executor, blocks * sizeof(Total));
    detail::fold_kernel<<<blocks, detail::fold_threads<Total>, 0, executor.stream()>>>(
        count, term, on_device.as<Total>());
    check_launch("launching a check");
    parts.resize(blocks);
    executor.copy(parts.data(), on_device.as<Total>(), blocks * sizeof(Total));
    executor.synchronize();
  } else {
    parts.resize(max_host_parts);
    for_each_host_part(count, [&](std::size_t part, std::size_t begin, std::size_t end) {
      Total mine;
      for (std::size_t i = begin; i < end; ++i) {
        mine.add(term(i));
      }
      parts[part] = mine;
    });
  }
  Total total;
  for (const Total& part : parts) {
    total.add(part);
  }
  return total;
}

/// A sum modulo 2^64.
struct WrappingSum {
  std::uint64_t value = 0;

  CUBSCOPE_HOST_DEVICE void add(WrappingSum other) { value += other.value; }
};

struct BitUnion {
  std::uint64_t bits = 0;

  CUBSCOPE_HOST_DEVICE void add(BitUnion other) { bits |= other.bits; }
};

/// The indices at which a test held.
struct Hits {
  std::size_t count = 0;
  std::size_t first = SIZE_MAX;
  std::size_t last = 0;

  CUBSCOPE_HOST_DEVICE static Hits at(std::size_t i, bool hit) {
    return hit ? Hits{1, i, i} : Hits{};
  }

  CUBSCOPE_HOST_DEVICE void add(const Hits& other) {
    count += other.count;
    first = other.first < first ? other.first : first;
    last = other.last > last ? other.last : last;
  }

  [[nodiscard]] bool any() const { return count != 0; }
};

namespace detail {

template <class Test>
struct HitTerm {
  Test test;

  CUBSCOPE_HOST_DEVICE Hits operator()(std::size_t i) const { return Hits::at(i, test(i)); }
};

}  // namespace detail

template <class Test>
Hits find_all(Executor executor, std::size_t count, Test test) {
  return fold<Hits>(executor, count, detail::HitTerm<Test>{test});
}

}  // namespace cubscope
