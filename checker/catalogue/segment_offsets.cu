#include <algorithm>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::segment_offsets {
namespace {

struct Segment {
  int begin;
  int end;
};

/// The buffers have `size` keys; what lies outside the segments is to stay as it is.
void sort(Fixture& fixture, int size, int num_items, const std::vector<Segment>& segments) {
  std::vector<std::uint32_t> items(size);
  std::ranges::generate(items, [i = 0]() mutable { return static_cast<std::uint32_t>(mix(i++)); });
  auto* keys = fixture.upload("keys", items);
  auto* sorted = fixture.upload("sorted", items);
  auto* begins = fixture.upload<int>("begins", segments.size(),
                                     [&](std::size_t i) { return segments[i].begin; });
  auto* ends =
      fixture.upload<int>("ends", segments.size(), [&](std::size_t i) { return segments[i].end; });
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, sorted, num_items,
                                                   static_cast<int>(segments.size()), begins, ends);
  });
  for (const auto [begin, end] : segments) {
    std::sort(items.begin() + std::min(begin, end),
              items.begin() + std::min(std::max(begin, end), size));
  }
  fixture.expect(sorted, items);
}

const Entry gaps({
    .name = "segments-with-gaps",
    .rule = Rule::segment_offsets,
    .symptom = "A segmented sort with gaps between its segments damages other memory.",
    .cause = "num_items is the sum of the lengths. It sizes a scratch array that is indexed by the "
             "offsets.",
    .fix = "Pass the largest end offset as num_items.",
    .wrong = [](Fixture& fixture) { sort(fixture, 640, 256, {{0, 128}, {512, 640}}); },
    .fixed = [](Fixture& fixture) { sort(fixture, 640, 640, {{0, 128}, {512, 640}}); },
});

const Entry past_end({
    .name = "segment-past-end",
    .rule = Rule::segment_offsets,
    .symptom = "A key from nowhere appears, and the word after the output changes.",
    .cause = "The last end offset is 5 for 4 items; it is exclusive, so it should be their number.",
    .fix = "End the last segment at num_items.",
    .wrong = [](Fixture& fixture) { sort(fixture, 4, 4, {{0, 5}}); },
    .fixed = [](Fixture& fixture) { sort(fixture, 4, 4, {{0, 4}}); },
});

const Entry backwards({
    .name = "segment-backwards",
    .rule = Rule::segment_offsets,
    .symptom = "One segment is left unsorted.",
    .cause = "Its end is below its begin, so the sort takes it to be empty.",
    .fix = "Pass the begin offsets first, and fill in the last end.",
    .wrong = [](Fixture& fixture) { sort(fixture, 200, 200, {{0, 100}, {200, 100}}); },
    .fixed = [](Fixture& fixture) { sort(fixture, 200, 200, {{0, 100}, {100, 200}}); },
});

}  // namespace
}  // namespace cubscope::misuse::segment_offsets
