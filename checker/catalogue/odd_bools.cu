#include <cub/device/device_select.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::odd_bools {
namespace {

template <class Flag>
void select(Fixture& fixture) {
  const int n = 20'000;
  auto* items = fixture.upload<int>("items", n, [](std::size_t i) { return i; });
  const auto* flags = reinterpret_cast<const Flag*>(
      fixture.upload<std::uint8_t>("flags", n, [](std::size_t i) { return i % 2 == 0 ? 2 : 0; }));
  auto* selected = fixture.allocate<int>("selected", n);
  auto* count = fixture.allocate<int>("count", 1);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, items, flags, selected, count, n);
  });
  fixture.expect(count, {n / 2});
  fixture.expect(selected, {0, 2, 4, 6});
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
