#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::long_segment {
namespace {

void sort(Fixture& fixture, bool as_segment) {
  const int n = 120'000;
  auto* keys = fixture.upload<std::uint32_t>("keys", n, [](std::size_t i) { return mix(i); });
  auto* sorted = fixture.allocate<std::uint32_t>("sorted", n);
  auto* offsets = fixture.upload<int>("offsets", {0, n});
  fixture.run_and_time([&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return as_segment
               ? cub::DeviceSegmentedSort::SortKeys(scratch, bytes, keys, sorted, n, 1, offsets,
                                                    offsets + 1, stream)
               : cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n, 0, 32, stream);
  });
  fixture.expect_sorted(keys, sorted);
}

const Entry entry({
    .name = "long-segment",
    .rule = Rule::slow_shape,
    .symptom = "A segmented sort is slow on a few long segments.",
    .cause = "One block sorts a whole segment, while the rest of the GPU waits.",
    .fix = "Call DeviceRadixSort for each long segment.",
    .wrong = [](Fixture& fixture) { sort(fixture, true); },
    .fixed = [](Fixture& fixture) { sort(fixture, false); },
});

}  // namespace
}  // namespace cubscope::misuse::long_segment
