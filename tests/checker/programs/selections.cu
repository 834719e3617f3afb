#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

#include "scenario.hpp"

namespace scenario::selections {
namespace {

using Select = cub::DeviceSelect;
using Partition = cub::DevicePartition;
using Encode = cub::DeviceRunLengthEncode;

struct Below {
  int limit;

  __device__ bool operator()(int item) const { return item < limit; }
};

struct SameTens {
  __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

SCENARIO(selection_overloads) {
  int* in = random_below(100);
  int* flags = random_below(3);
  int* keys = runs();
  int* out = space<int>(n);
  int* second = space<int>(n);
  int* third = space<int>(n);
  int* count = space<int>(2);
  VALIDATED(Select::Flagged, in, flags, out, count, n);
  VALIDATED(Select::If, in, out, count, n, Below{30});
#if CUB_VERSION >= 200500
  VALIDATED(Select::FlaggedIf, in, flags, out, count, n, Below{1});
#endif
  VALIDATED(Select::Flagged, random_below(100), flags, count, n);
  VALIDATED(Select::If, random_below(100), count, n, Below{30});
#if CUB_VERSION >= 200500
  VALIDATED(Select::FlaggedIf, random_below(100), flags, count, n, Below{1});
#endif
  VALIDATED(Select::Unique, keys, out, count, n);
  VALIDATED(Select::UniqueByKey, keys, in, out, second, count, n);
#if CUB_VERSION >= 200400
  VALIDATED(Select::UniqueByKey, keys, in, out, second, count, n, SameTens());
#endif

  VALIDATED(Partition::Flagged, in, flags, out, count, n);
  VALIDATED(Partition::If, in, out, count, n, Below{30});
  VALIDATED(Partition::If, in, out, second, third, count, n, Below{30}, Below{50});

  VALIDATED(Encode::Encode, keys, out, second, count, n);
  VALIDATED(Encode::NonTrivialRuns, keys, out, second, count, std::size_t{n});
}

SCENARIO(selection_legal_calls) {
  int* in = positions();
  int* ten = space<int>(10);
  int* out = space<int>(n);
  int* count = space<int>(2);
  int* flags = random_below(2);
  VALIDATED(Select::If, in, ten, count, n, Below{10});
  VALIDATED(Select::Flagged, flags, flags, count, n);
  VALIDATED(Partition::Flagged, in, in, out, count, n);
  VALIDATED(Encode::Encode, space<int>(n), ten, ten + 1, ten + 2, n);
  LEGAL(Partition::If, in, out, thrust::make_discard_iterator(),
        thrust::make_reverse_iterator(out + n), count, n, Below{10}, Below{20});
}

SCENARIO(selection_mistakes) {
  int* in = positions(100);
  int* out = space<int>(100);
  int* nine = space<int>(9);
  int* count = space<int>(1);
  int* unsorted = upload<int>({1, 2, 1});
  auto* odd_bools = reinterpret_cast<bool*>(upload<char>({1, 2, 0}));
  FINDS("error overlap: d_out is d_in", Select::If, in, in, count, 100, Below{100});
  FINDS("error overlap: d_out is d_in", Select::Unique, in, in, count, 100);
  FINDS("error overlap: d_out is d_in", Partition::If, in, in, count, 100, Below{100});
  FINDS("error overlap: d_num_selected_out", Select::If, in, out, out + 5, 100, Below{10});
  FINDS("error overlap: d_counts_out", Encode::Encode, in, out, out + 10, count, 20);
  FINDS("error out-of-bounds: d_out needs 10 items", Select::If, in, nine, count, 100, Below{10});
  FINDS("error out-of-bounds: d_num_selected_out needs 2", Partition::If, in, out, out + 10,
        out + 20, count, 30, Below{10}, Below{20});
#if CUB_VERSION < 300100  // Later versions keep the whole count.
  FINDS("error overflow: makes it 1", Encode::Encode, in, out, nine, count,
        (std::size_t{1} << 32) + 1);
#endif
  FINDS("note surprise: adjacent", Select::Unique, unsorted, out, count, 3);
  FINDS("warning surprise: a bool is 0 or 1", Select::Flagged, in, odd_bools, out, count, 3);
}

}  // namespace
}  // namespace scenario::selections
