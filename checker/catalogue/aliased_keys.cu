#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::aliased_keys {
namespace {

void sort(Fixture& fixture, bool in_place) {
  const int n = 2'000'000;
  auto* keys = fixture.upload<std::uint32_t>("keys", n, [](std::size_t i) { return mix(i); });
  auto* sorted = in_place ? keys : fixture.allocate<std::uint32_t>("sorted", n);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
  });
  fixture.expect_sorted(keys, sorted);
}

const Entry entry({
    .name = "aliased-keys",
    .rule = Rule::overlap,
    .symptom = "None, until the key type, the bit range or the GPU changes the number of passes.",
    .cause = "The output is the input. With an even number of passes the first writes to the "
             "scratch, which hides it.",
    .fix = "Pass a separate output, or use the DoubleBuffer overload and read Current().",
    .wrong = [](Fixture& fixture) { sort(fixture, true); },
    .fixed = [](Fixture& fixture) { sort(fixture, false); },
});

}  // namespace
}  // namespace cubscope::misuse::aliased_keys
