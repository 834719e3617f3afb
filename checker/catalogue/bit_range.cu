#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::bit_range {
namespace {

void sort_keys(Fixture& fixture, const std::vector<std::uint32_t>& items, int begin_bit,
               int end_bit) {
  const auto n = static_cast<int>(items.size());
  auto* keys = fixture.upload("keys", items);
  auto* sorted = fixture.allocate<std::uint32_t>("sorted", n);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n, begin_bit, end_bit);
  });
  fixture.expect_sorted(keys, sorted);
}

void sort_pairs(Fixture& fixture, int end_bit) {
  const int n = 20;
  auto* keys = fixture.upload<std::uint16_t>("keys", n, [](std::size_t i) { return n - i; });
  auto* values = fixture.upload<std::uint32_t>("values", n, [](std::size_t i) { return i; });
  auto* keys_out = fixture.allocate<std::uint16_t>("keys_out", n);
  auto* values_out = fixture.allocate<std::uint32_t>("values_out", n);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, keys_out, values, values_out, n, 0,
                                           end_bit);
  });
  fixture.expect_sorted(keys, keys_out, values, values_out);
}

const Entry exclusive({
    .name = "end-bit-exclusive",
    .rule = Rule::bit_range,
    .symptom = "The keys from 16 up are mixed in among the small ones.",
    .cause = "The highest bit of 20 is bit 4, but end_bit is exclusive, so 4 leaves it out.",
    .fix = "Pass end_bit = 5.",
    .wrong = [](Fixture& fixture) { sort_pairs(fixture, 4); },
    .fixed = [](Fixture& fixture) { sort_pairs(fixture, 5); },
});

const Entry power_of_two({
    .name = "end-bit-log2",
    .rule = Rule::bit_range,
    .symptom = "The largest key comes first.",
    .cause = "end_bit is log2 of the largest key, 3, but 8 has four bits.",
    .fix = "Pass the bit width of the largest key, 4.",
    .wrong = [](Fixture& fixture) { sort_keys(fixture, {8, 0, 1}, 0, 3); },
    .fixed = [](Fixture& fixture) { sort_keys(fixture, {8, 0, 1}, 0, 4); },
});

const Entry from_one({
    .name = "begin-bit-one",
    .rule = Rule::bit_range,
    .symptom = "Keys that differ by 1 are left as they were.",
    .cause = "Bits count from 0, so begin_bit = 1 ignores the lowest.",
    .fix = "Pass begin_bit = 0.",
    .wrong = [](Fixture& fixture) { sort_keys(fixture, {3, 2}, 1, 32); },
    .fixed = [](Fixture& fixture) { sort_keys(fixture, {3, 2}, 0, 32); },
});

const Entry beyond({
    .name = "end-bit-beyond-key",
    .rule = Rule::bit_range,
    .symptom = "Passes that do nothing, or an order that depends on the GPU.",
    .cause = "end_bit is 40 for a key of 32 bits, and CUB does not check it.",
    .fix = "Keep end_bit within the key's width.",
    .wrong = [](Fixture& fixture) { sort_keys(fixture, {700, 3, 70'000, 2}, 0, 40); },
    .fixed = [](Fixture& fixture) { sort_keys(fixture, {700, 3, 70'000, 2}, 0, 32); },
});

const Entry reversed({
    .name = "bits-reversed",
    .rule = Rule::bit_range,
    .symptom = "The keys are not sorted, and the call returns success.",
    .cause = "begin_bit is above end_bit, and CUB does not check it.",
    .fix = "Pass the lower bit first.",
    .wrong = [](Fixture& fixture) { sort_keys(fixture, {700, 3, 70'000, 2}, 20, 0); },
    .fixed = [](Fixture& fixture) { sort_keys(fixture, {700, 3, 70'000, 2}, 0, 20); },
});

}  // namespace
}  // namespace cubscope::misuse::bit_range
