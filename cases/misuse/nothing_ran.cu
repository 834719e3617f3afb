#include <cub/device/device_radix_sort.cuh>

#include "cases/misuse/entry.hpp"
#include "validators/contents.hpp"

namespace cubscope::misuse::nothing_ran {
namespace {

enum class SecondCall : std::uint8_t { none, null_scratch, right };

void sort(Lab& lab, SecondCall second) {
  const int n = 1000;
  auto* keys = lab.upload<std::uint32_t>("keys", n, [](std::size_t i) { return mix(i); });
  auto* sorted = lab.allocate<std::uint32_t>("sorted", n);
  std::size_t bytes = 0;
  check_cuda(cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, sorted, n),
             "asking for the size");
  if (second != SecondCall::none) {
    void* scratch =
        second == SecondCall::right ? lab.allocate<std::uint8_t>("temp_storage", bytes) : nullptr;
    check_cuda(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n), "sorting");
  }
  const PoisonedOutput output{lab.array(sorted), Lab::poison};
  lab.observe(check_written(Lab::executor(), output, output));
  if (lab.symptoms().empty()) {
    lab.expect_sorted(keys, sorted);
  }
}

const Entry forgotten({
    .name = "query-only",
    .rule = Rule::temp_storage,
    .symptom = "The output is untouched, and the call returned success.",
    .cause = "With null scratch a call only reports the size that it needs. The second call was "
             "never made.",
    .fix = "Allocate that many bytes, and make the same call again with them.",
    .wrong = [](Lab& lab) { sort(lab, SecondCall::none); },
    .fixed = [](Lab& lab) { sort(lab, SecondCall::right); },
});

const Entry null({
    .name = "null-scratch",
    .rule = Rule::temp_storage,
    .symptom = "The output is untouched after both calls, and both returned success.",
    .cause = "The scratch was never allocated, or the allocation failed, so the second call is "
             "another size query.",
    .fix = "Check the allocation's status.",
    .wrong = [](Lab& lab) { sort(lab, SecondCall::null_scratch); },
    .fixed = [](Lab& lab) { sort(lab, SecondCall::right); },
});

}  // namespace
}  // namespace cubscope::misuse::nothing_ran
