#include <thrust/iterator/transform_iterator.h>
#include <cmath>
#include <cub/device/device_scan.cuh>
#include <numbers>

#include "checker/catalogue/entry.hpp"
#include "validators/sums.hpp"

namespace cubscope::misuse::scan_operator {
namespace {

// The running sum of exp(item).
constexpr int n = 50;

struct AddExp {
  __device__ float operator()(float sum, float item) const { return sum + expf(item); }
};

struct Exp {
  __host__ __device__ float operator()(float item) const { return expf(item); }
};

void scan(Fixture& fixture, bool in_operator) {
  auto* ones = fixture.upload("ones", std::vector<float>(n, 1));
  // One place on, so that it reads as an exclusive sum.
  auto* sums = fixture.upload("sums", std::vector<float>(n + 1, 0));
  fixture.run([&](void* scratch, std::size_t& bytes) {
    return in_operator
               ? cub::DeviceScan::InclusiveScan(scratch, bytes, ones, sums + 1, AddExp{}, n)
               : cub::DeviceScan::InclusiveSum(
                     scratch, bytes, thrust::make_transform_iterator(ones, Exp{}), sums + 1, n);
  });
  const float* terms = fixture.upload("terms", std::vector<float>(n + 1, std::numbers::e_v<float>));
  fixture.observe(
      check_exclusive_sums(Fixture::executor(), fixture.array(terms), fixture.array(sums), {}));
  fixture.remark(
      concat("The last is ", describe_element(Fixture::executor(), fixture.array(sums), n), '.'));
}

const Entry entry({
    .name = "non-associative-scan",
    .rule = Rule::operator_law,
    .symptom = "A scan with a + exp(b) grows as it should for a few items, and then explodes.",
    .cause =
        "A parallel scan also applies the operator to two partial sums, so it must be associative.",
    .fix = "Apply exp in a transform iterator, and scan with +.",
    .wrong = [](Fixture& fixture) { scan(fixture, true); },
    .fixed = [](Fixture& fixture) { scan(fixture, false); },
});

}  // namespace
}  // namespace cubscope::misuse::scan_operator
