#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/retag.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda/std/functional>
#include <list>

#include "thrust_scenario.cuh"

// Backends, iterators and types about which the checker could be tempted to guess.

namespace scenario::thrust_forms {
namespace {

/// Its algorithms do nothing but count.
struct Backend : thrust::device_execution_policy<Backend> {
  int calls = 0;
};

template <class Iterator, class T>
void fill(Backend& backend, Iterator /*first*/, Iterator /*last*/, const T& /*value*/) {
  ++backend.calls;
}

template <class Map, class Input, class Output>
Output gather(Backend& backend, Map /*first*/, Map /*last*/, Input /*input*/, Output result) {
  ++backend.calls;
  return result;
}

template <class Iterator, class Predicate>
Iterator remove_if(Backend& backend, Iterator first, Iterator /*last*/, Predicate /*predicate*/) {
  ++backend.calls;
  return first;
}

struct Label : thrust::device_execution_policy<Label> {};

template <class Iterator, class T>
void fill(Label /*label*/, Iterator /*first*/, Iterator /*last*/, const T& /*value*/) {}

void call_own_backend(int* items) {
  Backend backend;  // NOLINT(misc-const-correctness): Thrust casts the const away.
  thrust::fill(backend, items, items + 10, 7);
  thrust::gather(backend, items, items + 10, items, items);
  thrust::remove_if(backend, items, items + 10, 0);
  require(backend.calls == 3, "the backend was passed over");
  const auto labelled = thrust::retag<Label>(thrust::device_pointer_cast(items));
  thrust::fill(labelled, labelled + 10, 7);
}

SCENARIO(legal_backends_of_ones_own) {
  int* items = positions(10);
  expect_reason("its policy is not one of Thrust's own");
  call_own_backend(items);

  std::vector<int> on_host(10, 3);
  thrust::host_system_tag host;
  thrust::cuda::tag device;
  thrust::copy(
      thrust::cuda_cub::cross_system<thrust::host_system_tag, thrust::cuda::tag>(host, device),
      on_host.begin(), on_host.end(), thrust::device_pointer_cast(items));
  require(RIGHT(reduce, items, items + 10) == 30, "the sum is wrong");
}

SCENARIO(legal_host_loops_over_device_references) {
  const thrust::device_vector<int> items(10, 3);
  std::vector<long> wide(10);
  thrust::copy(thrust::host, items.begin(), items.end(), wide.begin());
  require(wide.back() == 3, "the copy is wrong");
  thrust::exclusive_scan(thrust::host, items.begin(), items.end(), wide.begin(), 1L);
  require(wide.back() == 28, "the scan is wrong");
  require(RIGHT(reduce, items.data().get(), items.data().get() + 10) == 30, "the sum is wrong");
}

SCENARIO(only_a_container_is_checked) {
  thrust::device_vector<int> items(10);
  call_own_backend(thrust::raw_pointer_cast(items.data()));
  expect_no_verdict("only calls that Thrust made for itself");
}

SCENARIO(legal_sort_through_a_permutation) {
  int* keys = random_below(1000, 100);
  const auto even = thrust::make_permutation_iterator(
      keys, generate<int>(50, [](std::size_t i) { return 2 * i; }));
  thrust::sort(thrust::device, even, even + 50);
}

struct Same {
  __host__ __device__ double operator()(double item) const { return item; }
};

SCENARIO(legal_accumulators_wider_than_the_initial_value) {
  auto* thirds = generate<double>(n, [](std::size_t i) { return static_cast<double>(i) / 3; });
  auto* bytes = random_below<std::int8_t>(100, 1000);
  *managed<float>(1) = RIGHT(reduce, thirds, thirds + n, 0.0F, cuda::std::plus<>());
  *managed<float>(1) = thrust::transform_reduce(thrust::device, thirds, thirds + n, Same(), 0.0F,
                                                cuda::std::plus<>());
#if THRUST_VERSION >= 200800
  RIGHT(inclusive_scan, bytes, bytes + 1000, space<int>(1000), std::int8_t{1}, cuda::std::plus<>());
#endif
  RIGHT(reduce, bytes, bytes + 1000, 0L, cuda::std::plus<>());
}

SCENARIO(legal_functors_that_convert_their_operands) {
  auto* items = upload<unsigned>({5, 0xFFFF'FFFF, 7});
  auto* bytes = upload<std::uint8_t>({2, 3, 0});
  thrust::inclusive_scan(thrust::device, items, items + 3, space<unsigned>(3),
                         thrust::maximum<int>());
  thrust::inclusive_scan(thrust::device, bytes, bytes + 3, space<std::uint8_t>(3),
                         thrust::plus<bool>());
  RIGHT(inclusive_scan, items, items + 3, space<unsigned>(3), thrust::maximum<unsigned long>());
}

SCENARIO(legal_adaptor_over_a_list) {
  const std::list<double> items{1, 2};
  const thrust::device_vector<double> copied(thrust::make_transform_iterator(items.begin(), Same()),
                                             thrust::make_transform_iterator(items.end(), Same()));
  require(thrust::reduce(thrust::make_transform_iterator(items.begin(), Same()),
                         thrust::make_transform_iterator(items.end(), Same())) ==
              thrust::reduce(copied.begin(), copied.end()),
          "the sums differ");
}

SCENARIO(accumulators_as_narrow_as_the_initial_value) {
  auto* thirds = generate<double>(100, [](std::size_t i) { return static_cast<double>(i) / 3; });
  WRONG("warning overflow: accumulates in f32", reduce, thirds, thirds + 100, 0.0F);
  WRONG("warning overflow: returns an integer", reduce, thirds, thirds + 100, 0,
        cuda::std::plus<>());
}

SCENARIO(legal_arrays_that_do_not_count_from_zero) {
  for (const int first : {1, 100'000'000}) {
    // Of a size that puts the next allocation right behind it.
    int* before = space<int>(128);
    int* table = positions(128);
    int* map = generate<int>(128, [=](std::size_t i) { return first + 127 - i; });
    RIGHT(gather, map, map + 128, table - first, before);
    RIGHT(scatter, before, before + 128, map, table - first);
    const int* offsets = upload<int>({first, first + 50, first + 128});
    VALIDATED(cub::DeviceSegmentedReduce::Sum, table - first, before, 2, offsets, offsets + 1);
  }
  const int* offsets = upload<int>({1, 50, 129});
  VALIDATED(cub::DeviceSegmentedSort::SortKeys, positions(128) - 1, space<int>(128) - 1, 129, 2,
            offsets, offsets + 1);
}

SCENARIO(index_past_an_array_that_counts_from_one) {
  int* map = upload<int>({1, 101});
  WRONG("error precondition: map[1] = 101", gather, map, map + 2, positions(100) - 1,
        space<int>(2));
}

struct IsNegative {
  __host__ __device__ bool operator()(int item) const { return item < 0; }
};

SCENARIO(legal_output_of_no_items_on_the_host) {
  int* in = positions(100);
  int nowhere = 0;
  thrust::copy_if(thrust::device, in, in + 100, &nowhere, IsNegative());
}

struct ByHundreds {
  __device__ bool operator()(int a, int b) const { return a / 100 < b / 100; }
};

SCENARIO(legal_ties_with_values_in_no_order) {
  // Few, and far enough apart that a sort needs all its passes.
  const auto tied = [](std::size_t i) { return (noise(i) % 200 * 10'000'100) + (noise(i) % 3); };
  int* keys = generate<int>(n, tied);
  int* values = generate<int>(n, [](std::size_t i) { return noise(i + n) % 50; });
  int* sorted = runs();
  int* out = space<int>(n + n);
  int* more = space<int>(n + n);
  RIGHT(stable_sort_by_key, keys, keys + n, values, ByHundreds());
  RIGHT(merge_by_key, keys, keys + n, keys, keys + n, values, positions(), out, more, ByHundreds());
  RIGHT(stable_sort_by_key, keys, keys + n, values);
  RIGHT(merge_by_key, keys, keys + n, sorted, sorted + n, values, values, out, more);
  RIGHT(set_union_by_key, keys, keys + n, sorted, sorted + n, values, values, out, more);

  constexpr int many = 1 << 21;
  keys = generate<int>(many, tied);
  expect_reason("the order of its ties");
  thrust::stable_sort_by_key(thrust::device, keys, keys + many, random_below(7, many));
}

}  // namespace
}  // namespace scenario::thrust_forms
