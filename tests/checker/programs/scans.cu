#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>

#include "scenario.hpp"

namespace scenario::scans {
namespace {

using Scan = cub::DeviceScan;

/// Associative, and not commutative.
struct LastOdd {
  __device__ int operator()(int a, int b) const { return b % 2 != 0 ? b : a; }
};

struct Weighted {
  float weight;

  __device__ float operator()(float a, float b) const { return a + (weight * b); }
};

struct Parity {
  __host__ __device__ int operator()(int i) const { return i % 2; }
};

SCENARIO(scan_overloads) {
  int* in = random_below(100);
  int* keys = runs();
  int* out = space<int>(n);
  const cub::FutureValue<int> future(upload<int>({7}));
  const cuda::std::plus<> plus;
  VALIDATED(Scan::ExclusiveSum, in, out, n);
  VALIDATED(Scan::InclusiveSum, in, out, n);
  VALIDATED(Scan::ExclusiveScan, in, out, LastOdd(), 1, n);
  VALIDATED(Scan::ExclusiveScan, in, out, plus, future, n);
  VALIDATED(Scan::ExclusiveScan, in, out, LastOdd(), future, n);
  VALIDATED(Scan::InclusiveScan, in, out, LastOdd(), n);
#if CUB_VERSION >= 200700
  VALIDATED(Scan::InclusiveScanInit, in, out, LastOdd(), 5, n);
  VALIDATED(Scan::InclusiveScanInit, in, out, plus, 5, n);
#endif
  VALIDATED(Scan::ExclusiveSumByKey, keys, in, out, n);
  VALIDATED(Scan::InclusiveSumByKey, keys, in, out, n);
  VALIDATED(Scan::ExclusiveScanByKey, keys, in, out, plus, 3, n);
  VALIDATED(Scan::InclusiveScanByKey, keys, in, out, plus, n);

  VALIDATED(Scan::ExclusiveSum, random_below(100), n);
  VALIDATED(Scan::InclusiveSum, random_below(100), n);
  VALIDATED(Scan::ExclusiveScan, random_below(100), LastOdd(), 1, n);
  VALIDATED(Scan::ExclusiveScan, random_below(100), plus, future, n);
  VALIDATED(Scan::InclusiveScan, random_below(100), LastOdd(), n);
}

SCENARIO(scan_legal_calls) {
  int* in = random_below(100);
  int* keys = runs();
  auto* reals = generate<float>(n, [](std::size_t i) { return (noise(i) * 1e-6) - 2000; });
  auto* sums = varying<float>(n);
  const auto computed = thrust::make_transform_iterator(thrust::counting_iterator(0), Parity());
  VALIDATED(Scan::InclusiveSumByKey, keys, in, keys, n);
  VALIDATED(Scan::InclusiveSum, in, in, n);
  VALIDATED(Scan::InclusiveSum, computed, in, n);
  VALIDATED(Scan::InclusiveSum, reals, sums, n);
  LEGAL(Scan::InclusiveScan, reals, sums, Weighted{1}, n);
}

SCENARIO(scan_mistakes) {
  int* in = random_below(100, 100);
  int* large = upload<int>({1 << 30, 1 << 30, 1 << 30});
  auto* wide = space<long long>(3);
  auto* reals = upload(std::vector<float>(50, 1));
  FINDS("error overlap: d_out", Scan::InclusiveSum, in, in + 1, 99);
  FINDS("error overlap: d_out", Scan::InclusiveSum, in, reinterpret_cast<long long*>(in), 20);
  FINDS("error overlap: d_keys_in", Scan::ExclusiveSumByKey, in, in + 50, in + 1, 40);
  FINDS("warning overflow: accumulates in 32 bits", Scan::InclusiveSum, large, wide, 3);
  FINDS("warning operator: not associative", Scan::InclusiveScan, reals, reals, Weighted{2}, 50);
}

struct Bfloat {
  std::uint16_t bits;
};

struct AddBfloats {
  __device__ Bfloat operator()(Bfloat a, Bfloat b) const {
    const float sum =
        __uint_as_float(unsigned{a.bits} << 16U) + __uint_as_float(unsigned{b.bits} << 16U);
    return {static_cast<std::uint16_t>((__float_as_uint(sum) + 0x8000U) >> 16U)};
  }
};

SCENARIO(scans_that_round) {
  auto* bfloats = reinterpret_cast<Bfloat*>(
      generate<std::uint16_t>(n, [](std::size_t i) { return 0x3F00 + (noise(i) % 256); }));
  LEGAL(Scan::InclusiveScan, bfloats, varying<Bfloat>(n), AddBfloats(), n);
  auto* factors = generate<float>(n, [](std::size_t i) { return i % 2 == 0 ? 1.01 : 0.99; });
  LEGAL(Scan::InclusiveScan, factors, varying<float>(n), cuda::std::multiplies(), n);
  auto* tenths = generate<double>(n, [](std::size_t i) { return noise(i) % 7 * 0.1; });
  VALIDATED(Scan::InclusiveSum, tenths, varying<float>(n), n);
}

}  // namespace
}  // namespace scenario::scans
