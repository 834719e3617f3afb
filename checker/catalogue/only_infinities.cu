#include <cmath>
#include <cub/device/device_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::only_infinities {
namespace {

struct Lesser {
  __device__ float operator()(float a, float b) const { return b < a ? b : a; }
};

void find_least(Fixture& fixture, bool from_infinity) {
  auto* items = fixture.upload<float>("items", {INFINITY, INFINITY, INFINITY});
  auto* least = fixture.allocate<float>("least", 1);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return from_infinity
               ? cub::DeviceReduce::Reduce(scratch, bytes, items, least, 3, Lesser{}, INFINITY)
               : cub::DeviceReduce::Min(scratch, bytes, items, least, 3);
  });
  fixture.expect(least, {INFINITY});
}

const Entry entry({
    .name = "only-infinities",
    .rule = Rule::surprise,
    .symptom = "The minimum of infinities is 3.4e38.",
    .cause = "Min starts from the largest finite value, which no infinite item beats.",
    .fix = "Call Reduce with infinity as the initial value.",
    .wrong = [](Fixture& fixture) { find_least(fixture, false); },
    .fixed = [](Fixture& fixture) { find_least(fixture, true); },
});

}  // namespace
}  // namespace cubscope::misuse::only_infinities
