#include <cub/device/device_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::small_scratch {
namespace {

void find_largest(Fixture& fixture, bool asks_for_size) {
  const int n = 1'000'000;
  auto* items = fixture.upload<int>("items", n, [](std::size_t i) { return i; });
  auto* largest = fixture.allocate<int>("largest", 1);
  const auto call = [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Max(scratch, bytes, items, largest, n);
  };
  if (asks_for_size) {
    fixture.run(call);
  } else {
    std::size_t bytes = sizeof(int);
    static_cast<void>(call(fixture.allocate<int>("temp_storage", 1), bytes));
  }
  fixture.expect(largest, {n - 1});
}

const Entry entry({
    .name = "small-scratch",
    .rule = Rule::temp_storage,
    .symptom =
        "A reduction works on a few thousand items, and leaves its output untouched on more.",
    .cause = "The scratch's size is a guess. One tile needs none; with more, CUB returns an error, "
             "which is ignored.",
    .fix = "Ask for the size with null scratch, and check both statuses.",
    .wrong = [](Fixture& fixture) { find_largest(fixture, false); },
    .fixed = [](Fixture& fixture) { find_largest(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::small_scratch
