#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "checker/catalogue/entry.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope::misuse::captured_sync {
namespace {

void sort_in_graph(Fixture& fixture, bool by_radix) {
  const int segments = 501;
  const int length = 64;
  const int n = segments * length;
  auto* keys = fixture.upload<std::uint32_t>("keys", n, [](std::size_t i) { return mix(i); });
  auto* sorted = fixture.allocate<std::uint32_t>("sorted", n);
  auto* offsets =
      fixture.upload<int>("offsets", segments + 1, [](std::size_t i) { return i * length; });
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch, cudaStream_t stream) {
    return by_radix
               ? cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, sorted, n, segments,
                                                         offsets, offsets + 1, 0, 32, stream)
               : cub::DeviceSegmentedSort::SortKeys(scratch, bytes, keys, sorted, n, segments,
                                                    offsets, offsets + 1, stream);
  };
  check_cuda(sort(nullptr, nullptr), "asking for the size");
  void* scratch = fixture.allocate<std::uint8_t>("temp_storage", bytes);
  Fixture::run_as_graph([&](cudaStream_t stream) { check_cuda(sort(scratch, stream), "sorting"); });
  fixture.observe(
      check_order(Fixture::executor(), fixture.array(sorted), {.segment_length = length}));
  fixture.observe(check_permutation(Fixture::executor(), {fixture.array(keys), {}, length},
                                    {fixture.array(sorted), {}, length}));
}

const Entry entry({
    .name = "captured-sync",
    .rule = Rule::stream,
    .symptom = "Capturing a graph fails, but only with many segments.",
    .cause =
        "Above 500 segments, DeviceSegmentedSort copies counts to the host and waits for them.",
    .fix = "Use DeviceSegmentedRadixSort, or make the call outside the capture.",
    .wrong = [](Fixture& fixture) { sort_in_graph(fixture, false); },
    .fixed = [](Fixture& fixture) { sort_in_graph(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::captured_sync
