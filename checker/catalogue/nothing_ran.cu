#include <cub/device/device_radix_sort.cuh>

#include "checker/catalogue/entry.hpp"
#include "validators/contents.hpp"

namespace cubscope::misuse::nothing_ran {
namespace {

enum class SecondCall : std::uint8_t { none, null_scratch, right };

void sort(Fixture& fixture, SecondCall second) {
  const int n = 1000;
  auto* keys = fixture.upload<std::uint32_t>("keys", n, [](std::size_t i) { return mix(i); });
  auto* sorted = fixture.allocate<std::uint32_t>("sorted", n);
  std::size_t bytes = 0;
  check_cuda(cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, sorted, n),
             "asking for the size");
  if (second != SecondCall::none) {
    void* scratch = second == SecondCall::right
                        ? fixture.allocate<std::uint8_t>("temp_storage", bytes)
                        : nullptr;
    check_cuda(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n), "sorting");
  }
  const PoisonedOutput output{fixture.array(sorted), Fixture::poison};
  fixture.observe(check_written(Fixture::executor(), output, output));
  if (fixture.symptoms().empty()) {
    fixture.expect_sorted(keys, sorted);
  }
}

const Entry forgotten({
    .name = "query-only",
    .rule = Rule::temp_storage,
    .symptom = "The output is untouched, and the call returned success.",
    .cause = "With null scratch a call only reports the size that it needs. The second call was "
             "never made.",
    .fix = "Allocate that many bytes, and make the same call again with them.",
    .wrong = [](Fixture& fixture) { sort(fixture, SecondCall::none); },
    .fixed = [](Fixture& fixture) { sort(fixture, SecondCall::right); },
});

const Entry null({
    .name = "null-scratch",
    .rule = Rule::temp_storage,
    .symptom = "The output is untouched after both calls, and both returned success.",
    .cause = "The scratch was never allocated, or the allocation failed, so the second call is "
             "another size query.",
    .fix = "Check the allocation's status.",
    .wrong = [](Fixture& fixture) { sort(fixture, SecondCall::null_scratch); },
    .fixed = [](Fixture& fixture) { sort(fixture, SecondCall::right); },
});

}  // namespace
}  // namespace cubscope::misuse::nothing_ran
