#include <cub/cub.cuh>
#include <cuda/std/tuple>
#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#include <cuda/stream>
#endif

#include "scenario.hpp"

// The device calls that sort, scan and select nothing, and the forms that only later versions have.

namespace scenario::other_calls {
namespace {

SCENARIO(difference_overloads) {
  using Difference = cub::DeviceAdjacentDifference;
  int* in = random_below(1000);
  int* out = space<int>(n);
  VALIDATED(Difference::SubtractLeftCopy, in, out, n);
  VALIDATED(Difference::SubtractRightCopy, in, out, n);
  VALIDATED(Difference::SubtractLeft, in, n);
  VALIDATED(Difference::SubtractRight, in, n);
  FINDS("error overlap: d_output is d_input", Difference::SubtractLeftCopy, in, in, n);
}

SCENARIO(batched_copies) {
  int* in = positions(100);
  int* out = space<int>(100);
  int** sources = upload<int*>({in, in + 10, in});
  int** targets = upload<int*>({out + 50, out, out + 90});
  int* items = upload<int>({20, 50, 10});
  int* bytes = upload<int>({80, 200, 40});
  VALIDATED(cub::DeviceCopy::Batched, sources, targets, items, 3);
  VALIDATED(cub::DeviceMemcpy::Batched, sources, targets, bytes, 3);
  FINDS("error overlap: the target of range 0 overlaps the target of range 1",
        cub::DeviceCopy::Batched, sources, targets, upload<int>({20, 51, 10}), 3);
  FINDS("error out-of-bounds: the target of range 2", cub::DeviceMemcpy::Batched, sources, targets,
        upload<int>({80, 200, 44}), 3);
}

struct Increment {
  __device__ void operator()(int& item) const { ++item; }
};

SCENARIO(visits_and_their_pointers) {
  int* in = positions(100);
  VALIDATED(cub::DeviceReduce::Sum, in, space<int>(1), 100);
#if CUB_VERSION >= 200400
  check(cub::DeviceFor::ForEach(in, in + 100, Increment()));
  FINDS("error out-of-bounds: first needs 101", cub::DeviceFor::ForEachN, in, 101, Increment());
#endif
#if CUB_VERSION >= 200800
  using Transform = cub::DeviceTransform;
  int* out = space<int>(100);
  const cuda::std::plus<> plus;
  check(Transform::Transform(cuda::std::tuple(in, out), out, 100, plus));
  FINDS_ALONE("error overlap: output", Transform::Transform, cuda::std::tuple(in, out), out + 1, 99,
              plus);
  FINDS_ALONE("error out-of-bounds: inputs needs 100", Transform::Transform, in + 10, out, 100,
              cuda::std::negate());
#endif
}

SCENARIO(merges) {
  VALIDATED(cub::DeviceReduce::Sum, positions(), space<long long>(1), n);
#if CUB_VERSION >= 200700
  using Merge = cub::DeviceMerge;
  int* out = space<int>(n + n);
  VALIDATED(Merge::MergeKeys, runs(), n, positions(), 1000, out);
  VALIDATED(Merge::MergePairs, runs(), positions(), n, runs(), positions(), n, out,
            space<int>(n + n));
  FINDS("error precondition: the first input is not sorted", Merge::MergeKeys, random_below(1000),
        1000, random_below(999), 1000, out);
  FINDS("error precondition: keys_in1[1] = 1 follows", Merge::MergeKeys, positions(), 10, out, 0,
        out, cuda::std::greater());
  FINDS("error out-of-bounds: keys_out needs 20", Merge::MergeKeys, positions(), 10, positions(),
        10, space<int>(19));
#endif
}

SCENARIO(later_forms) {
  using Reduce = cub::DeviceReduce;
  int* in = random_below(1000);
  int* out = space<int>(n);
  // NOLINTNEXTLINE(modernize-use-nullptr): people write it so.
  FINDS("error overlap: d_out", Reduce::Sum, in, in, n, 0);
#if CUB_VERSION >= 300100
  VALIDATED(cub::DeviceSegmentedReduce::Sum, in, out, 100, std::size_t{1000}, nullptr);
  FINDS("error out-of-bounds: d_in needs 100004", cub::DeviceSegmentedReduce::Sum, in, out, 4,
        25001);
  expect_validated();
  check(Reduce::Sum(in, out, n));
#endif
#if CUB_VERSION >= 300200
  cudaStream_t stream = make_stream(cudaStreamDefault);
  const cuda::std::execution::env environment{
      cuda::stream_ref(stream),
      cuda::execution::require(cuda::execution::determinism::not_guaranteed,
                               cuda::execution::output_ordering::unsorted)};
  VALIDATED(cub::DeviceTopK::MaxKeys, in, out, n, 300, environment);
  VALIDATED(cub::DeviceTopK::MinPairs, in, out, positions(), space<int>(300), n, 300, environment);
  FINDS("error out-of-bounds: d_keys_out needs 300", cub::DeviceTopK::MaxKeys, in, space<int>(299),
        n, 300, environment);
#endif
#if CUB_VERSION >= 300400
  expect_validated();
  check(
      cub::DeviceRadixSort::SortKeys(random_below(1000), out, n, 0, 10, cuda::stream_ref(stream)));
  FINDS_ALONE("error overlap: d_out", cub::DeviceScan::InclusiveSum, out, out + 1, 100,
              cuda::stream_ref(stream));
  int* sorted = runs();
  FINDS_ALONE("error overlap: d_out", cub::DeviceSelect::Unique, sorted, sorted, out, 100);
#endif
#if CUB_VERSION >= 300500
  LEGAL(Reduce::Sum, in, out, cuda::args::deferred(upload<int>({100})));
#endif
  VALIDATED(Reduce::Sum, in, out, n);
}

}  // namespace
}  // namespace scenario::other_calls
