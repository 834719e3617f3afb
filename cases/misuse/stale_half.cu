#include <cub/device/device_radix_sort.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::stale_half {
namespace {

void sort(Lab& lab, bool reads_current) {
  const int n = 1000;
  auto* first = lab.upload<std::uint32_t>("first_half", n, [](std::size_t i) { return mix(i); });
  cub::DoubleBuffer<std::uint32_t> keys(first, lab.allocate<std::uint32_t>("second_half", n));
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, n);
  });
  lab.remark(concat("The selector is ", keys.selector, ", so Current() is ",
                    lab.array(keys.Current()).name, '.'));
  lab.expect_sorted(first, reads_current ? keys.Current() : first);
}

const Entry entry({
    .name = "stale-half",
    .rule = Rule::order,
    .symptom = "A DoubleBuffer sort leaves the keys unsorted, for some sizes and bit ranges only.",
    .cause = "Each pass moves the keys to the other half and flips the selector. After an odd "
             "number, the first half is stale.",
    .fix = "Read Current() after the call.",
    .wrong = [](Lab& lab) { sort(lab, false); },
    .fixed = [](Lab& lab) { sort(lab, true); },
});

}  // namespace
}  // namespace cubscope::misuse::stale_half
