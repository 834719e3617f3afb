#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "scenario.hpp"

namespace scenario::reductions {
namespace {

using Reduce = cub::DeviceReduce;
using Segmented = cub::DeviceSegmentedReduce;
using Pair = cub::KeyValuePair<int, int>;

struct Xor {
  __device__ int operator()(int a, int b) const { return a ^ b; }
};

struct First {
  __device__ int operator()(int a, int /*b*/) const { return a; }
};

struct Times {
  int factor;

  __host__ __device__ int operator()(int i) const { return i * factor; }
};

struct CountsItsCalls {
  int* calls;

  __device__ int operator()(int i) const { return atomicAdd(calls, 1) >= 0 ? i : 0; }
};

SCENARIO(reduce_overloads) {
  int* in = random_below(1000);
  int* keys = runs();
  int* out = space<int>(n);
  int* more = space<int>(n);
  int* count = space<int>(1);
  auto* pairs = space<Pair>(segments);
  int* begins = uneven_offsets();
  const cuda::std::plus<> plus;
  VALIDATED(Reduce::Sum, in, out, n);
  VALIDATED(Reduce::Min, in, out, n);
  VALIDATED(Reduce::Max, in, out, n);
#if CUB_VERSION >= 200800
  VALIDATED(Reduce::ArgMin, in, out, more, n);
  VALIDATED(Reduce::ArgMax, in, out, more, n);
#endif
  VALIDATED(Reduce::Reduce, in, out, n, Xor(), 0);
#if CUB_VERSION >= 200400
  VALIDATED(Reduce::TransformReduce, in, out, n, plus, Times{3}, 1);
#endif
  VALIDATED(Reduce::ReduceByKey, keys, out, in, more, count, plus, n);
  VALIDATED(Reduce::ArgMin, in, pairs, n);
  VALIDATED(Reduce::ArgMax, in, pairs, std::size_t{n});

  VALIDATED(Segmented::Sum, in, out, segments, begins, begins + 1);
  VALIDATED(Segmented::Min, in, out, segments, begins, begins + 1);
  VALIDATED(Segmented::Max, in, out, segments, begins, begins + 1);
  VALIDATED(Segmented::ArgMin, in, pairs, segments, begins, begins + 1);
  VALIDATED(Segmented::ArgMax, in, pairs, segments, begins, begins + 1);
  VALIDATED(Segmented::Reduce, in, out, segments, begins, begins + 1, plus, 4);
}

SCENARIO(reduce_legal_calls) {
  int* in = random_below(1000);
  int* out = space<int>(2);
  const auto even = thrust::make_transform_iterator(thrust::counting_iterator(0), Times{500});
  VALIDATED(Segmented::Sum, in, out, 2, even, even + 1);
  VALIDATED(Segmented::Sum, in, out, 2, upload<int>({0, 5}), upload<int>({10, 15}));
  VALIDATED(Reduce::Sum, random_below<float>(1000), space<float>(1), n);
  // The initial value's type decides the accumulator from CUB 3.1, and before that the output's.
  auto* tenths = generate<float>(n, [](std::size_t i) { return 0.1 * static_cast<double>(i % 7); });
  int* whole = upload<int>({0, n});
  VALIDATED(Segmented::Reduce, tenths, space<double>(1), 1, whole, whole + 1, cuda::std::plus(),
            0.F);
  VALIDATED(Reduce::Sum, generate<int>(n, noise), space<long long>(1), n);

#if CUB_VERSION >= 200400
  int* calls = space<int>(1);
  LEGAL(Reduce::TransformReduce, in, out, 1000, cuda::std::plus(), CountsItsCalls{calls}, 0);
  require(read(calls) == 1000, "the checker repeated a side effect");
#endif
}

SCENARIO(reduce_mistakes) {
  int* in = random_below(1000, 100);
  int* out = space<int>(100);
  int* large = upload<int>({1 << 30, 1 << 30, 1 << 30});
  int* offsets = upload<int>({0, 3, 101});
  auto* wide = space<long long>(1);
  auto* infinite = upload<float>({INFINITY, INFINITY});
  auto* real = space<float>(1);
  FINDS("error overlap: d_out", Reduce::Sum, in, in + 99, 100);
#if CUB_VERSION >= 200800
  FINDS("error overlap: d_max_out is d_index_out", Reduce::ArgMax, in, out, out, 100);
#endif
  FINDS("error overlap: d_unique_out is d_keys_in", Reduce::ReduceByKey, in, in, large, out,
        out + 50, cuda::std::plus(), 3);
  FINDS("error overlap: d_out", Segmented::Sum, in, in + 1, 1, offsets, offsets + 1);
  FINDS("error out-of-bounds: d_in needs 101", Segmented::Sum, in, out, 2, offsets, offsets + 1);
  FINDS("warning overflow: 32 bits", Reduce::Reduce, large, wide, 3, cuda::std::plus(), 0);
  FINDS("warning overflow: 3221225472", Segmented::Sum, large, out, 1, offsets, offsets + 1);
  FINDS("error overflow: makes it 1", Reduce::ArgMin, in, space<Pair>(1),
        (std::size_t{1} << 32) + 1);
  FINDS("warning operator: not commutative", Reduce::Reduce, in, out, 100, First(), 0);
  FINDS("warning surprise: finite limit", Reduce::Min, infinite, real, 2);
}

SCENARIO(reduce_initial_values) {
  auto* factors = upload<float>({2, 0.5, 3, 4});
  auto* real = space<float>(4);
  const cuda::std::multiplies<> times;
  FINDS("warning operator: the initial value 0 absorbs", Reduce::Reduce, factors, real, 4, times,
        0.F);
  FINDS("warning operator: absorbs", cub::DeviceSegmentedReduce::Reduce, factors, real, 1,
        upload<int>({0}), upload<int>({4}), times, 0.F);
  LEGAL(Reduce::Reduce, factors, real, 4, times, 1.F);
  FINDS("warning overflow: accumulates in int", Reduce::Reduce, factors, real, 4,
        cuda::std::plus<int>(), 0);
}

}  // namespace
}  // namespace scenario::reductions
