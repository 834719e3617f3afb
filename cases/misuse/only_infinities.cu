#include <cmath>
#include <cub/device/device_reduce.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::only_infinities {
namespace {

void find_least(Lab& lab, bool from_infinity) {
  auto* items = lab.upload<float>("items", {INFINITY, INFINITY, INFINITY});
  auto* least = lab.allocate<float>("least", 1);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return from_infinity ? cub::DeviceReduce::Reduce(scratch, bytes, items, least, 3,
                                                     cuda::minimum{}, INFINITY)
                         : cub::DeviceReduce::Min(scratch, bytes, items, least, 3);
  });
  lab.expect(least, {INFINITY});
}

const Entry entry({
    .name = "only-infinities",
    .rule = Rule::surprise,
    .symptom = "The minimum of infinities is 3.4e38.",
    .cause = "Min starts from the largest finite value, which no infinite item beats.",
    .fix = "Call Reduce with infinity as the initial value.",
    .wrong = [](Lab& lab) { find_least(lab, false); },
    .fixed = [](Lab& lab) { find_least(lab, true); },
});

}  // namespace
}  // namespace cubscope::misuse::only_infinities
