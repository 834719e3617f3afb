#include <cub/device/device_select.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::unsorted_unique {
namespace {

void count_distinct(Lab& lab, const std::vector<int>& items) {
  auto* keys = lab.upload("keys", items);
  auto* unique = lab.allocate<int>("unique", 3);
  auto* count = lab.allocate<int>("count", 1);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, keys, unique, count, 3);
  });
  lab.expect(count, {2});
}

const Entry entry({
    .name = "unsorted-unique",
    .rule = Rule::surprise,
    .symptom = "Duplicates remain after Unique.",
    .cause = "It drops a key only if the one before it is equal.",
    .fix = "Sort the keys first.",
    .wrong = [](Lab& lab) { count_distinct(lab, {1, 2, 1}); },
    .fixed = [](Lab& lab) { count_distinct(lab, {1, 1, 2}); },
});

}  // namespace
}  // namespace cubscope::misuse::unsorted_unique
