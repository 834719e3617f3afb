#include <cub/device/device_select.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::unsorted_unique {
namespace {

void count_distinct(Fixture& fixture, const std::vector<int>& items) {
  auto* keys = fixture.upload("keys", items);
  auto* unique = fixture.allocate<int>("unique", 3);
  auto* count = fixture.allocate<int>("count", 1);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, keys, unique, count, 3);
  });
  fixture.expect(count, {2});
}

const Entry entry({
    .name = "unsorted-unique",
    .rule = Rule::surprise,
    .symptom = "Duplicates remain after Unique.",
    .cause = "It drops a key only if the one before it is equal.",
    .fix = "Sort the keys first.",
    .wrong = [](Fixture& fixture) { count_distinct(fixture, {1, 2, 1}); },
    .fixed = [](Fixture& fixture) { count_distinct(fixture, {1, 1, 2}); },
});

}  // namespace
}  // namespace cubscope::misuse::unsorted_unique
