#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::stale_half {
namespace {

void sort(Fixture& fixture, bool reads_current) {
  const int n = 1000;
  auto* first =
      fixture.upload<std::uint32_t>("first_half", n, [](std::size_t i) { return mix(i); });
  cub::DoubleBuffer<std::uint32_t> keys(first, fixture.allocate<std::uint32_t>("second_half", n));
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, n);
  });
  fixture.remark(concat("The selector is ", keys.selector, ", so Current() is ",
                        fixture.array(keys.Current()).name, '.'));
  fixture.expect_sorted(first, reads_current ? keys.Current() : first);
}

const Entry entry({
    .name = "stale-half",
    .rule = Rule::order,
    .symptom = "A DoubleBuffer sort leaves the keys unsorted, for some sizes and bit ranges only.",
    .cause = "Each pass moves the keys to the other half and flips the selector. After an odd "
             "number, the first half is stale.",
    .fix = "Read Current() after the call.",
    .wrong = [](Fixture& fixture) { sort(fixture, false); },
    .fixed = [](Fixture& fixture) { sort(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::stale_half
