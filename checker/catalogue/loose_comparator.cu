#include <algorithm>
#include <cub/device/device_merge_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::loose_comparator {
namespace {

struct Descending {
  bool or_equal;

  __device__ bool operator()(int a, int b) const { return or_equal ? a >= b : a > b; }
};

void sort(Fixture& fixture, Descending order) {
  const int n = 10'000;
  std::vector<int> items(n);
  std::ranges::generate(items, [i = 0]() mutable { return static_cast<int>(mix(i++) % 100); });
  auto* keys = fixture.upload("keys", items);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, n, order);
  });
  std::ranges::sort(items, std::greater{});
  fixture.expect(keys, items);
}

const Entry entry({
    .name = "loose-comparator",
    .rule = Rule::operator_law,
    .symptom = "A merge sort loses its stability, or loses keys, where they tie.",
    .cause = "With >=, each of two equal keys belongs before the other. A comparator must be a "
             "strict weak ordering.",
    .fix = "Compare with >.",
    .wrong = [](Fixture& fixture) { sort(fixture, {.or_equal = true}); },
    .fixed = [](Fixture& fixture) { sort(fixture, {.or_equal = false}); },
});

}  // namespace
}  // namespace cubscope::misuse::loose_comparator
