#include <cub/device/device_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::narrow_accumulator {
namespace {

template <class Initial>
void add_up(Fixture& fixture, Initial initial) {
  auto* items = fixture.upload<int>("items", {1 << 30, 1 << 30, 1 << 30});
  auto* sum = fixture.allocate<std::int64_t>("sum", 1);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, items, sum, 3, cuda::std::plus{}, initial);
  });
  fixture.expect(sum, {std::int64_t{3} << 30});
}

const Entry entry({
    .name = "narrow-accumulator",
    .rule = Rule::overflow,
    .symptom = "A sum of positive numbers is negative, though the output has 64 bits.",
    .cause = "CUB accumulates in the type that the operator returns for the initial value and an "
             "item. The literal 0 is an int.",
    .fix = "Pass int64_t{0}.",
    .wrong = [](Fixture& fixture) { add_up(fixture, 0); },
    .fixed = [](Fixture& fixture) { add_up(fixture, std::int64_t{0}); },
});

}  // namespace
}  // namespace cubscope::misuse::narrow_accumulator
