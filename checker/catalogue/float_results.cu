#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "checker/catalogue/entry.hpp"
#include "validators/contents.hpp"

namespace cubscope::misuse::float_results {
namespace {

void multiply(Fixture& fixture, float initial) {
  auto* factors = fixture.upload<float>("factors", {2, 0.5, 3, 4});
  auto* product = fixture.allocate<float>("product", 1);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, factors, product, 4, cuda::std::multiplies<>(),
                                     initial);
  });
  fixture.expect(product, {12.0F});
}

const Entry absorbing_zero({
    .name = "absorbing-zero",
    .rule = Rule::operator_law,
    .symptom = "A product is always 0.",
    .cause = "The initial value takes part in the result, and is the sum's and not the product's.",
    .fix = "Start from 1.",
    .wrong = [](Fixture& fixture) { multiply(fixture, 0); },
    .fixed = [](Fixture& fixture) { multiply(fixture, 1); },
});

/// The items are thousandths, as floats or as integers.
template <class T>
void scan_again_and_again(Fixture& fixture, T unit) {
  constexpr int n = 1 << 22;
  auto* items = fixture.upload<T>(
      "items", n, [=](std::size_t i) { return unit * static_cast<T>(mix(i) % 100); });
  auto* first = fixture.allocate<T>("first_run", n);
  auto* later = fixture.allocate<T>("later_run", n);
  for (int run = 0; run < 20 && fixture.symptoms().empty(); ++run) {
    fixture.run([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, items, run == 0 ? first : later, n);
    });
    fixture.observe(check_equal(Fixture::executor(), fixture.array(run == 0 ? first : later),
                                fixture.array(first)));
  }
}

const Entry unrepeatable_scan({
    .name = "unrepeatable-scan",
    .rule = Rule::value,
    .symptom = "A scan of floats differs in its last digits from run to run.",
    .cause = "Each tile adds up as many earlier tiles as it finds unfinished, so the rounding "
             "depends on timing.",
    .fix = "Scan integers of a fixed unit, or compare with a tolerance.",
    .wrong = [](Fixture& fixture) { scan_again_and_again(fixture, 0.001F); },
    .fixed = [](Fixture& fixture) { scan_again_and_again(fixture, 1); },
});

}  // namespace
}  // namespace cubscope::misuse::float_results
