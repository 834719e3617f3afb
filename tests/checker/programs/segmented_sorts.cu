#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "scenario.hpp"

namespace scenario::segmented_sorts {
namespace {

using cub::DoubleBuffer;
using Radix = cub::DeviceSegmentedRadixSort;
using Sort = cub::DeviceSegmentedSort;

#define EACH_KIND(Keys, Pairs, items)                                                        \
  {                                                                                          \
    int* offsets = uneven_offsets();                                                         \
    int* ends = offsets + 1;                                                                 \
    DoubleBuffer<int> keys(random_below(1 << 30), space<int>(n));                            \
    DoubleBuffer<int> values(positions(), space<int>(n));                                    \
    VALIDATED(Keys, keys.Current(), keys.Alternate(), items, segments, offsets, ends);       \
    VALIDATED(Pairs, keys.Current(), keys.Alternate(), values.Current(), values.Alternate(), \
              items, segments, offsets, ends);                                               \
    VALIDATED(Pairs, keys, values, items, segments, offsets, ends);                          \
    VALIDATED(Keys, keys, items, segments, offsets, ends);                                   \
  }

SCENARIO(segmented_sort_overloads) {
  EACH_KIND(Radix::SortKeys, Radix::SortPairs, n);
  EACH_KIND(Radix::SortKeysDescending, Radix::SortPairsDescending, std::size_t{n});
  EACH_KIND(Sort::SortKeys, Sort::SortPairs, n);
  EACH_KIND(Sort::SortKeysDescending, Sort::SortPairsDescending, n);
  EACH_KIND(Sort::StableSortKeys, Sort::StableSortPairs, n);
  EACH_KIND(Sort::StableSortKeysDescending, Sort::StableSortPairsDescending, n);
}

SCENARIO(segments_with_gaps) {
  int* keys = random_below(1 << 30, 1000);
  int* out = space<int>(1000);
  int* begins = upload<int>({700, 10, 300, 300, 999});
  int* ends = upload<int>({900, 200, 300, 301, 999});
  FINDS("note surprise: items [0, 10) lie in no segment", Radix::SortKeys, keys, out, 1000, 5,
        begins, ends);
  FINDS("note surprise: gaps are not copied", Sort::SortKeys, keys, out, 8, 2, upload<int>({0, 4}),
        upload<int>({3, 7}));
  check(cudaMemcpy(out, keys, 1000 * sizeof(int), cudaMemcpyDeviceToDevice));
  VALIDATED(Radix::SortKeys, keys, out, 1000, 5, begins, ends);
  VALIDATED(Sort::SortKeys, keys, out, 1000, 5, begins, ends);
  LEGAL(Sort::SortKeys, keys, out, 1000, 0, begins, ends);
}

SCENARIO(segmented_sort_mistakes) {
  int* keys = random_below(1000, 1000);
  int* out = space<int>(1000);
  int* offsets = upload<int>({0, 128, 100, 640});
  int* whole = upload<int>({0, 5});
  FINDS("error segment-offsets: segment 0 is [0, 5), but num_items is 4", Radix::SortKeys, keys,
        out, 4, 1, whole, whole + 1);
  FINDS("warning segment-offsets: segment 1 is [128, 100)", Sort::SortKeys, keys, out, 128, 2,
        offsets, offsets + 1);
  FINDS("error segment-offsets: overlap", Radix::SortKeys, keys, out, 1000, 2, upload<int>({0, 2}),
        upload<int>({3, 4}));
  FINDS("error overlap: d_keys_out is d_keys_in", Sort::SortKeys, keys, keys, 5, 1, whole,
        whole + 1);
  FINDS("warning bit-range: [0, 4)", Radix::SortKeys, keys, out, 5, 1, whole, whole + 1, 0, 4);
#if CUB_VERSION < 300100  // Later versions keep the whole count.
  FINDS("error overflow: makes it 5", Radix::SortKeys, keys, out, (std::size_t{1} << 32) + 5, 1,
        whole, whole + 1);
#endif
  FINDS("error out-of-bounds: d_end_offsets", Radix::SortKeys, keys, out, 5, 2, whole, whole + 1);
}

SCENARIO(segmented_sort_under_capture) {
  int* keys = random_below(1000);
  int* out = space<int>(n);
  int* offsets = positions();
  Scratch scratch(BOUND(Sort::SortKeys, keys, out, n, 501, offsets, offsets + 1));
  run_as_graph([&](cudaStream_t stream) {
    LEGAL_WITH(scratch, Sort::SortKeys, keys, out, n, 500, offsets, offsets + 1, stream);
  });

  cudaStream_t stream = make_stream();
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  FINDS_WITH(scratch, "error stream: num_segments is 501", Sort::SortKeys, keys, out, n, 501,
             offsets, offsets + 1, stream);
  cudaGraph_t graph = nullptr;
  require(cudaStreamEndCapture(stream, &graph) != cudaSuccess, "the capture survived");
}

}  // namespace
}  // namespace scenario::segmented_sorts
