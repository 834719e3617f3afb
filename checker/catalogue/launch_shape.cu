#include <cub/block/block_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::launch_shape {
namespace {

constexpr int n = 128;

template <int threads>
__global__ void sort_block(const int* keys, int* sorted) {
  constexpr int items = n / 32;
  using Sort = cub::BlockRadixSort<int, threads, items>;
  __shared__ typename Sort::TempStorage storage;
  int mine[items];
  for (int item = 0; item < items; ++item) {
    mine[item] = keys[(threadIdx.x * items) + item];
  }
  Sort(storage).Sort(mine);
  for (int item = 0; item < items; ++item) {
    sorted[(threadIdx.x * items) + item] = mine[item];
  }
}

template <int declared_threads>
void sort(Fixture& fixture) {
  auto* keys = fixture.upload<int>("keys", n, [](std::size_t i) { return mix(i) % 1000; });
  auto* sorted = fixture.allocate<int>("sorted", n);
  sort_block<declared_threads><<<1, 32>>>(keys, sorted);
  check_launch("launching the sort");
  Fixture::wait();
  fixture.expect_sorted(keys, sorted);
}

const Entry entry({
    .name = "launch-shape",
    .rule = Rule::block_shape,
    .symptom = "A block sort returns garbage, or faults.",
    .cause = "It is declared for 128 threads and launched with 32, so it reads counters that no "
             "thread has written.",
    .fix = "Launch with the template's number of threads, from one constant.",
    .wrong = sort<128>,
    .fixed = sort<32>,
});

}  // namespace
}  // namespace cubscope::misuse::launch_shape
