#include <cub/device/device_reduce.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::narrow_accumulator {
namespace {

template <class Initial>
void add_up(Lab& lab, Initial initial) {
  auto* items = lab.upload<int>("items", {1 << 30, 1 << 30, 1 << 30});
  auto* sum = lab.allocate<std::int64_t>("sum", 1);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, items, sum, 3, cuda::std::plus{}, initial);
  });
  lab.expect(sum, {std::int64_t{3} << 30});
}

const Entry entry({
    .name = "narrow-accumulator",
    .rule = Rule::overflow,
    .symptom = "A sum of positive numbers is negative, though the output has 64 bits.",
    .cause = "CUB accumulates in the type that the operator returns for the initial value and an "
             "item. The literal 0 is an int.",
    .fix = "Pass int64_t{0}.",
    .wrong = [](Lab& lab) { add_up(lab, 0); },
    .fixed = [](Lab& lab) { add_up(lab, std::int64_t{0}); },
});

}  // namespace
}  // namespace cubscope::misuse::narrow_accumulator
