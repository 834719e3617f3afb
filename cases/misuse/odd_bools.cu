#include <cub/device/device_select.cuh>

#include "cases/misuse/entry.hpp"

namespace cubscope::misuse::odd_bools {
namespace {

template <class Flag>
void select(Lab& lab) {
  const int n = 20'000;
  auto* items = lab.upload<int>("items", n, [](std::size_t i) { return i; });
  const auto* flags = reinterpret_cast<const Flag*>(
      lab.upload<std::uint8_t>("flags", n, [](std::size_t i) { return i % 2 == 0 ? 2 : 0; }));
  auto* selected = lab.allocate<int>("selected", n);
  auto* count = lab.allocate<int>("count", 1);
  lab.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, items, flags, selected, count, n);
  });
  lab.expect(count, {n / 2});
  lab.expect(selected, {0, 2, 4, 6});
}

const Entry entry({
    .name = "odd-bools",
    .rule = Rule::surprise,
    .symptom = "Flagged selects too many items, or the wrong ones.",
    .cause = "The flags are bytes other than 0 and 1, read as bool. The compiler may take a bool's "
             "byte for its value.",
    .fix = "Pass them as unsigned char, which CUB converts.",
    .wrong = select<bool>,
    .fixed = select<std::uint8_t>,
});

}  // namespace
}  // namespace cubscope::misuse::odd_bools
