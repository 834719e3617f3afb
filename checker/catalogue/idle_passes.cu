#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::idle_passes {
namespace {

void sort(Fixture& fixture, int end_bit) {
  const int n = 1 << 22;
  auto* keys =
      fixture.upload<std::uint32_t>("keys", n, [](std::size_t i) { return 1 + (mix(i) % 30); });
  auto* sorted = fixture.allocate<std::uint32_t>("sorted", n);
  fixture.run_and_time([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n, 0, end_bit, stream);
  });
  fixture.expect_sorted(keys, sorted);
}

const Entry entry({
    .name = "idle-passes",
    .rule = Rule::slow_shape,
    .symptom = "Sorting keys from 1 to 30 takes nearly as long as sorting any.",
    .cause = "The sort makes a pass for every 8 bits of the range, whether or not the keys differ "
             "in them.",
    .fix = "Pass end_bit = 5.",
    .wrong = [](Fixture& fixture) { sort(fixture, 32); },
    .fixed = [](Fixture& fixture) { sort(fixture, 5); },
});

}  // namespace
}  // namespace cubscope::misuse::idle_passes
