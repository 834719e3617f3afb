#include <cmath>
#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::signed_nan {
namespace {

void sort(Fixture& fixture, float nan) {
  auto* keys = fixture.upload<float>("keys", {2, nan, -INFINITY, 1});
  auto* sorted = fixture.allocate<float>("sorted", 4);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, 4);
  });
  fixture.expect(sorted, {-INFINITY, 1, 2});
}

const Entry entry({
    .name = "signed-nan",
    .rule = Rule::surprise,
    .symptom = "Some NaNs sort first, though others sort last.",
    .cause = "A radix sort orders floats by their bits, and a NaN has a sign. 0.0f / 0.0f on an "
             "x86 host sets it.",
    .fix = "Clear the sign of NaNs before sorting.",
    .wrong = [](Fixture& fixture) { sort(fixture, -NAN); },
    .fixed = [](Fixture& fixture) { sort(fixture, NAN); },
});

}  // namespace
}  // namespace cubscope::misuse::signed_nan
