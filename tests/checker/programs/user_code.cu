#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <memory>

#include "functors.cuh"
#include "thrust_scenario.cuh"

// Functors and iterators: those with effects are never run again, and the others are.

namespace scenario::user_code {
namespace {

__device__ int visited[100];

struct IsNew {
  __device__ bool operator()(int item) const { return atomicExch(&visited[item], 1) == 0; }
};

SCENARIO(legal_predicate_that_marks_items) {
  int* in = positions(100);
  int* out = space<int>(100);
  expect_reason("not shown to have no effects");
  require(thrust::copy_if(thrust::device, in, in + 100, out, IsNew()) == out + 100,
          "items were marked before the call");
}

/// The count is among the outputs that are compared with a plain build's.
template <class Function>
struct Counted {
  int* calls = space<int>(1);

  template <class... Items>
  __device__ int operator()(Items... items) const {
    atomicAdd(calls, 1);
    return Function()(items...);
  }
};

SCENARIO(legal_functors_that_count_their_calls) {
  constexpr int few = 200;
  int* in = random_below(100, few);
  int* out = space<int>(few);
  thrust::reduce(thrust::device, in, in + few, 0, Counted<thrust::plus<int>>());
  thrust::inclusive_scan(thrust::device, in, in + few, out, Counted<thrust::plus<int>>());
  thrust::sort(thrust::device, in, in + few, Counted<thrust::greater<int>>());
  const auto negated = thrust::make_transform_iterator(in, Counted<thrust::negate<int>>());
  thrust::copy(thrust::device, negated, negated + few, out);
  const auto offsets =
      thrust::make_transform_iterator(upload<int>({0, -10, -few}), Counted<thrust::negate<int>>());
  LEGAL(cub::DeviceSegmentedReduce::Sum, in, out, 2, offsets, offsets + 1);
  // Not `==`, which the checker must not put in its place.
  thrust::unique_copy(thrust::device, in, in + few, out, Counted<thrust::less_equal<int>>());
}

struct ByThread {
  __device__ int operator()(int /*item*/) const {
    return static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x) % 7;
  }
};

SCENARIO(legal_function_of_the_thread) {
  int* in = space<int>(n);
  expect_reason("in another thread");
  *managed<int>(1) =
      thrust::transform_reduce(thrust::device, in, in + n, ByThread(), 0, thrust::plus<int>());
}

struct IndexOf {
  const int* first;

  __device__ int operator()(const int& item) const { return static_cast<int>(&item - first); }
};

struct RankBelow {
  const int* ranks;

  __device__ bool operator()(int index, int rank) const { return ranks[index] < rank; }
};

struct PlaceBelow {
  const int* first;
  const int* table;

  __device__ bool operator()(const int& key, int place) const {
    return table[&key - first] < place;
  }
};

struct LookUp {
  const int* table;

  __device__ int operator()(int index) const { return table[index]; }
};

SCENARIO(legal_functors_that_are_valid_on_some_items_only) {
  int* table = positions(100);
  int* out = space<int>(100);
  int* keys = space<int>(100);
  thrust::lower_bound(thrust::device, keys, keys + 100, table, table + 100, out,
                      PlaceBelow{keys, table});
  const auto map = thrust::make_transform_iterator(upload<int>({5, 2'000'000'000}), LookUp{table});
  thrust::scatter_if(thrust::device, table, table + 2, map, upload<int>({1, 0}), out);
}

SCENARIO(legal_functors_that_only_read) {
  int* table = random_below(1000);
  int* indices = positions();
  RIGHT(stable_sort, indices, indices + n, functors::ByTable{table});
  RIGHT(copy_if, indices, indices + n, space<int>(n), functors::IsOddInTable{table});
  // Its arguments are not alike, so it is no order of the indices.
  thrust::lower_bound(thrust::device, indices, indices + n, table, table + 100, space<int>(100),
                      RankBelow{table});
  RIGHT(transform_inclusive_scan, table, table + 100, space<int>(100), IndexOf{table},
        thrust::plus<int>());
}

SCENARIO(laws_of_a_comparator_that_reads_a_table) {
  int* indices = positions(500);
  WRONG("error operator: no strict weak ordering", sort, indices, indices + 500,
        functors::ByTable{positions(500), true});
}

struct Point {
  int x;
};

struct Weighted : Point {
  int weight;
};

struct Combine {
  int sign;

  __device__ Weighted operator()(Weighted a, Weighted b) const {
    return {{a.x + (sign * b.x)}, a.weight + b.weight};
  }
};

SCENARIO(scans_of_a_derived_struct) {
  auto* in = reinterpret_cast<Weighted*>(random_below(100, 2000));
  auto* out = space<Weighted>(1000);
  RIGHT(inclusive_scan, in, in + 1000, out, Combine{1});
  WRONG("warning operator: not associative", inclusive_scan, in, in + 1000, out, Combine{-1});
}

/// Gives up after some seconds, and says so.
struct WaitsForHost {
  volatile int* flags;

  __device__ int operator()(int item) const {
    for (const long long start = clock64(); flags[0] == 0 && flags[1] == 0;) {
      flags[1] = clock64() - start > 30'000'000'000 ? 1 : 0;
    }
    return item;
  }
};

SCENARIO(legal_functor_that_waits_for_the_program) {
  int* flags = nullptr;
  check(cudaMallocHost(&flags, 2 * sizeof(int)));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own_flags(flags, cudaFreeHost);
  flags[0] = flags[1] = 0;
  const auto items = thrust::make_transform_iterator(positions(1), WaitsForHost{flags});
  const int* offsets = upload<int>({0, 1});
  LEGAL(cub::DeviceSegmentedReduce::Sum, items, space<int>(1), 1, offsets, offsets + 1);
  *static_cast<volatile int*>(flags) = 1;
  check(cudaDeviceSynchronize());
  require(flags[1] == 0, "the checker stalled the program");
}

}  // namespace
}  // namespace scenario::user_code
