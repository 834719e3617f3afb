#include <cmath>
#include <cub/device/device_radix_sort.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::signed_nan {
namespace {

void sort(Lab& lab, float nan) {
  auto* keys = lab.upload<float>("keys", {2, nan, -INFINITY, 1});
  auto* sorted = lab.allocate<float>("sorted", 4);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, 4);
  });
  lab.expect(sorted, {-INFINITY, 1, 2});
}

const Entry entry({
    .name = "signed-nan",
    .rule = Rule::surprise,
    .symptom = "Some NaNs sort first, though others sort last.",
    .cause = "A radix sort orders floats by their bits, and a NaN has a sign. 0.0f / 0.0f on an "
             "x86 host sets it.",
    .fix = "Clear the sign of NaNs before sorting.",
    .wrong = [](Lab& lab) { sort(lab, -NAN); },
    .fixed = [](Lab& lab) { sort(lab, NAN); },
});

}  // namespace
}  // namespace cubscope::misuse::signed_nan
