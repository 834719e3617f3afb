#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/tuple.h>
#include <thrust/unique.h>

#include <csignal>
#include <cstdlib>
#include <memory>

#include "thrust_scenario.cuh"

namespace scenario::thrust_calls {
namespace {

struct IsOdd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

struct Halve {
  __host__ __device__ int operator()(int item) const { return item / 2; }
};

struct ByTens {
  bool takes_ties = false;

  __device__ bool operator()(int a, int b) const {
    return a / 10 < b / 10 || (takes_ties && a / 10 == b / 10);
  }
};

struct Subtract {
  __device__ int operator()(int a, int b) const { return a - b; }
};

int* wide_keys() { return generate<int>(n, noise); }

SCENARIO(thrust_sorts_and_folds) {
  int* keys = wide_keys();
  int* in = random_below(100);
  int* groups = runs();
  int* out = space<int>(n);
  RIGHT(sort, keys, keys + n);
  RIGHT(stable_sort_by_key, keys, keys + n, positions(), thrust::greater<int>());
  RIGHT(stable_sort_by_key, keys, keys + n, positions(), ByTens());
  RIGHT(reduce, in, in + n);
  RIGHT(reduce, in, in + n, -1, thrust::maximum<int>());
  RIGHT(transform_reduce, in, in + n, Halve(), 5, thrust::plus<int>());
  RIGHT(inner_product, in, in + n, in, 0);
  RIGHT(reduce_by_key, groups, groups + n, in, keys, out);
  RIGHT(inclusive_scan, in, in + n, out);
  RIGHT(exclusive_scan, in, in + n, out, 7);
  RIGHT(transform_inclusive_scan, in, in + n, out, Halve(), thrust::plus<int>());
  RIGHT(inclusive_scan_by_key, groups, groups + n, in, out);
  RIGHT(exclusive_scan_by_key, groups, groups + n, in, in, 3);
}

SCENARIO(thrust_moves) {
  int* in = random_below(100);
  int* groups = runs();
  int* out = space<int>(n);
  int* rest = space<int>(n);
  int* reversed = generate<int>(n, [](std::size_t i) { return n - 1 - i; });
  RIGHT(copy, in, in + n, out);
  RIGHT(remove, out, out + n, 7);
  RIGHT(copy_if, in, in + n, groups, out, IsOdd());
  RIGHT(remove_if, out, out + n, IsOdd());
  RIGHT(unique_copy, groups, groups + n, out);
  RIGHT(unique_by_key, groups, groups + n, positions());
  RIGHT(partition_copy, in, in + n, out, rest, IsOdd());
  RIGHT(partition, in, in + n, IsOdd());
  RIGHT(stable_partition, reversed, reversed + n, IsOdd());
  RIGHT(gather, reversed, reversed + n, in, out);
  RIGHT(scatter, in, in + n, reversed, out);
  RIGHT(scatter_if, in, in + 3, upload<int>({0, -5, 1}), upload<int>({1, 0, 1}), out);
  RIGHT(adjacent_difference, in, in + n, in);
  RIGHT(fill, out, out + n, 3);
  RIGHT(sequence, out, out + n, 5, -2);
}

SCENARIO(thrust_sorted_ranges) {
  int* a = runs();
  int* b = generate<int>(n, [](std::size_t i) { return i / 3 * 2; });
  int* values = positions();
  int* out = space<int>(n + n);
  int* more = space<int>(n + n);
  RIGHT(merge, a, a + n, b, b + n, out);
  RIGHT(merge, a, a, b, b + n, out);
  RIGHT(merge_by_key, a, a + n, b, b + n, values, values, out, more, ByTens());
  RIGHT(set_union, a, a + n, b, b + n, out);
  RIGHT(set_difference, a, a + n, b, b + n, out);
  RIGHT(set_intersection_by_key, a, a + n, b, b + n, values, out, more);
  RIGHT(set_symmetric_difference_by_key, a, a + n, b, b + n, values, values, out, more);
  RIGHT(lower_bound, a, a + n, values, values + n, out);
  RIGHT(upper_bound, a, a + n, values, values + n, out);
  RIGHT(binary_search, b, b + n, values, values + n, out);
}

SCENARIO(thrust_overlaps) {
  int* items = random_below(10);
  int* keys = wide_keys();
  WRONG("error overlap: values_first", sort_by_key, keys, keys + n - 1, keys + 1);
  WRONG("error overlap: result", copy, items + 1, items + n, items);
  WRONG("error overlap: result", transform, items + 1, items + n, items, Halve());
  WRONG("error overlap: result", copy_if, items, items + n, items, IsOdd());
  WRONG("error overlap: result", inclusive_scan, items + 1, items + 100, items);
}

SCENARIO(thrust_mistakes_with_indices) {
  constexpr int many = 1 << 22;
  int* items = positions(many);
  int* reversed = generate<int>(many, [](std::size_t i) { return many - 1 - i; });
  int* out = space<int>(100);
  int* map = upload<int>({0, 100, 0});
  WRONG("error overlap: names an item of input_first", gather, reversed, reversed + many, items,
        items);
  WRONG("error precondition: map[1] = 100", gather, map, map + 3, out, items);
  WRONG("error precondition: map[1] = 100", scatter, items, items + 3, map, out);
  WRONG("warning precondition: occurs more than once", scatter, reversed, reversed + 3, map, items);
  RIGHT(gather, map + 1, map + 2, items, items);
}

SCENARIO(thrust_mistakes_with_order) {
  int* rising = generate<int>(50, [](std::size_t i) { return 2 * i; });
  int* falling = generate<int>(50, [](std::size_t i) { return 99 - (2 * i); });
  int* out = space<int>(100);
  WRONG("error precondition: the second input is not sorted: first2[1] = 97", merge, rising,
        rising + 50, falling, falling + 50, out);
  WRONG("error precondition: the first input", set_union, falling, falling + 50, rising,
        rising + 50, out);
  WRONG("error precondition: the range to search", lower_bound, falling, falling + 50, rising,
        rising + 50, out);
  WRONG("error operator: no strict weak ordering", sort, rising, rising + 50, ByTens{true});
  WRONG("warning operator: not associative", reduce, falling, falling + 50, 0, Subtract());
}

SCENARIO(thrust_outputs_too_short) {
  int* in = positions(100);
  int* out = space<int>(49);
  WRONG("error out-of-bounds: result needs 50", copy_if, in, in + 100, out, IsOdd());
  WRONG("error out-of-bounds: result needs 60", set_union, in, in + 40, in + 20, in + 60, out);
  WRONG("error out-of-bounds: result needs 100", transform, in, in + 100, out, Halve());
  WRONG("error out-of-bounds: keys_output needs 100", reduce_by_key, in, in + 100, in, out,
        space<int>(100));
  WRONG("error out-of-bounds: first needs 50", fill, out, out + 50, 1);
  const auto both = thrust::make_zip_iterator(thrust::make_tuple(in, out));
  WRONG("error out-of-bounds: first needs 50", fill, both, both + 50, thrust::make_tuple(1, 2));
}

SCENARIO(thrust_initial_values) {
  const thrust::device_vector<float> quarters(1001, 0.25F);
  const thrust::device_vector<int> large(3, 1 << 30);
  thrust::device_vector<float> sums(1001);
  const auto first = quarters.begin();
  const auto last = quarters.end();
  FINDS_ALONE("warning overflow: accumulates in int", thrust::reduce, first, last, 0);
  FINDS_ALONE("warning overflow: accumulates in int", thrust::exclusive_scan, first, last,
              sums.begin(), 0);
  FINDS_ALONE("warning overflow: accumulates in int", thrust::inner_product, first, last, first, 0);
  FINDS_ALONE("warning overflow: 3221225472", thrust::reduce, large.begin(), large.end());
  FINDS_ALONE("warning operator: absorbs", thrust::reduce, first, last, 0.F,
              thrust::multiplies<float>());
  FINDS_ALONE("note operator: absorbs", thrust::reduce, large.begin(), large.end(), 0,
              thrust::minimum<int>());
  expect_validated();
  require(thrust::reduce(first, last, 0.F) == 250.25F, "the sum is wrong");
}

/// One block, which every call may have.
struct KeepsItsBlock {
  using value_type = char;  // NOLINT(readability-identifier-naming): an allocator's name.

  char* block = varying<char>(1 << 20);

  [[nodiscard]] char* allocate(std::ptrdiff_t /*bytes*/) const { return block; }
  void deallocate(char* /*block*/, std::size_t /*bytes*/) const {}
};

SCENARIO(thrust_slow_shapes) {
  int* in = random_below(100);
  int* out = space<int>(n);
  KeepsItsBlock allocator;
  for (int call = 0; call < 200; ++call) {
    WRONG("note slow-shape: 200 calls have each allocated", exclusive_scan, in, in + n, out);
    thrust::exclusive_scan(thrust::cuda::par(allocator), in, in + n, out);
  }
  int* keys = generate<int>(n, [](std::size_t i) { return 1 + (noise(i) % 30); });
  WRONG("note slow-shape: 3 of 4 passes", sort_by_key, keys, keys + n, out);
}

SCENARIO(thrust_device_pointer_on_the_host) {
  int* keys = wide_keys();
  require(std::signal(SIGSEGV, [](int /*signal*/) { std::_Exit(0); }) != SIG_ERR, "no handler");
  FINDS_ALONE("error pointer: is device memory, but the call runs on the host", thrust::sort, keys,
              keys + 500);
  require(false, "it did not crash");
}

SCENARIO(thrust_host_pointer_on_the_device) {
  std::vector<int> keys(500);
  try {
    WRONG("error pointer: is ordinary host memory", fill, keys.data(), keys.data() + 500, 1);
  } catch (const thrust::system_error&) {
    return;
  }
  require(false, "the exception was lost");
}

SCENARIO(thrust_on_unordered_streams) {
  int* items = space<int>(n);
  thrust::sequence(thrust::cuda::par_nosync.on(make_stream()), items, items + n);
  WRONG("warning stream: written by thrust::sequence", copy, items, items + n, space<int>(n));
}

/// A stencil, which reads only the neighbours that exist.
struct AddNeighbours {
  int size;

  template <class Tuple>
  __device__ int operator()(const Tuple& row) const {
    const int i = thrust::get<2>(row);
    return i == 0 || i + 1 == size ? 0 : thrust::get<0>(row) + thrust::get<1>(row);
  }
};

constexpr int start = 5;

__global__ void sort_in_each_thread(int* rows) {
  int* row = rows + (std::size_t{4} * threadIdx.x);
  thrust::sort(thrust::seq, row, row + 4, [](int a, int b) { return a > b; });
#ifdef __NVCC__
  row[0] = thrust::reduce(thrust::device, row, row + 4, start);
#else
  // With clang, Thrust's own does not compile in a kernel with that policy.
  row[0] = thrust::reduce(thrust::seq, row, row + 4, start);
#endif
}

SCENARIO(thrust_legal_calls) {
  thrust::host_vector<int> on_host(1000, 3);
  thrust::sort(on_host.begin(), on_host.end(), [](int a, int b) { return a > b; });
  thrust::device_vector<int> items = on_host;
  thrust::device_vector<int> map(1000);
  thrust::copy(items.begin(), items.end(), on_host.begin());
  thrust::copy(on_host.data(), on_host.data() + 1000, items.begin());
  thrust::sequence(map.begin(), map.end());
  thrust::transform(items.begin(), items.end(), items.begin(),
                    [] __device__(int item) { return item + 1; });
  thrust::transform(items.begin(), items.end(), map.begin(), items.begin(), thrust::plus<int>());
  thrust::replace(items.begin(), items.end(), 4, 5);
  thrust::inclusive_scan(items.begin(), items.end(), items.begin());
  const auto zipped = thrust::make_zip_iterator(thrust::make_tuple(items.begin(), map.begin()));
  thrust::copy(zipped, zipped + 1000, zipped);
  thrust::copy_n(thrust::make_permutation_iterator(items.begin(), map.begin()), 1000,
                 thrust::make_discard_iterator());
  thrust::copy_if(items.begin(), items.end(), map.begin(),
                  [] __device__(int item) { return item < 0; });
  const auto neighbours = thrust::make_zip_iterator(
      thrust::make_tuple(items.begin() - 1, items.begin() + 1, thrust::counting_iterator(0)));
  thrust::transform(neighbours, neighbours + 1000, map.begin(), AddNeighbours{1000});
  items.erase(items.begin());
  items.resize(5000);

  int* pinned = nullptr;
  check(cudaMallocHost(&pinned, 1000 * sizeof(int)));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own_pinned(pinned, cudaFreeHost);
  for (int* shared : {pinned, managed<int>(1000)}) {
    thrust::fill(shared, shared + 1000, 2);
    require(thrust::reduce(thrust::device, shared, shared + 1000) ==
                thrust::reduce(thrust::host, shared, shared + 1000),
            "the sums differ");
  }

  cudaStream_t stream = make_stream();
  thrust::fill(thrust::cuda::par_nosync.on(stream), map.begin(), map.end(), 1);
  require(thrust::reduce(thrust::cuda::par.on(stream), map.begin(), map.end()) == 1000,
          "the sum is wrong");
  int* rows = positions(128);
  sort_in_each_thread<<<1, 32>>>(rows);
  require(read(rows) == 11, "the kernel's sum is wrong");
}

}  // namespace
}  // namespace scenario::thrust_calls
