#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <algorithm>
#include <cub/device/device_run_length_encode.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::narrowed_count {
namespace {

struct Seven {
  __host__ __device__ int operator()(int /*index*/) const { return 7; }
};

/// Encodes one run of 2^32 + 1 items, in calls of at most `part` items.
void encode(Fixture& fixture, std::size_t part) {
  if (CUB_VERSION >= 300100) {
    return fixture.skip("after CUB 3.0, Encode takes a count of any width");
  }
  constexpr std::size_t n = (std::size_t{1} << 32) + 1;
  auto* key = fixture.allocate<int>("key", 1);
  auto* length = fixture.allocate<int>("length", 1);
  auto* runs = fixture.allocate<int>("runs", 1);
  const auto sevens = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Seven{});
  std::size_t total = 0;
  for (std::size_t done = 0; done < n; done += part) {
    const std::size_t count = std::min(part, n - done);
    fixture.run([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRunLengthEncode::Encode(
          scratch, bytes, sevens, key, length, runs,
          count);  // NOLINT(bugprone-narrowing-conversions): the mistake.
    });
    total += Fixture::executor().read(length);
  }
  fixture.expect(fixture.upload<std::size_t>("total_length", {total}), {n});
}

const Entry entry({
    .name = "narrowed-count",
    .rule = Rule::overflow,
    .symptom = "Of more than 2^32 items, only the first few are encoded.",
    .cause = "Encode takes an int. A size_t converts to it without a warning, and keeps its low 32 "
             "bits.",
    .fix = "Work in parts of less than 2^31 items.",
    .wrong = [](Fixture& fixture) { encode(fixture, std::size_t{1} << 33); },
    .fixed = [](Fixture& fixture) { encode(fixture, std::size_t{1} << 30); },
});

}  // namespace
}  // namespace cubscope::misuse::narrowed_count
