#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "cases/topk/problem.hpp"

// Top-k as it is often first written: one thread a row, calling CUB's device-wide algorithms
// through CUDA dynamic parallelism. It sorts the row to learn the k-th key, then selects.

namespace cubscope {
namespace {

namespace cub = CUB_NS_QUALIFIER;
using Index = TopKProblem::Index;

/// More than a row can have pending: a sort of 32-bit keys makes at most 15 launches and memsets,
/// and the two selections 4.
constexpr std::size_t launches_per_row = 32;

template <class Key>
struct IsAboveOrAt {
  const Key* row;
  std::uint64_t kth;
  bool above;

  __device__ bool operator()(Index i) const {
    return above ? ordered_bits(row[i]) > kth : ordered_bits(row[i]) == kth;
  }
};

/// An output that takes the first `room` selected items, and drops the ties that would overrun the
/// row. The iterators that would do this differ between versions of CCCL.
template <class Key>
struct WriteSelected {
  // NOLINTBEGIN(readability-identifier-naming): the names of an iterator.
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Index;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = WriteSelected;
  // NOLINTEND(readability-identifier-naming)

  const Key* row;
  Key* values;
  Index* indices;
  std::ptrdiff_t room;

  __host__ __device__ WriteSelected operator+(std::ptrdiff_t slots) const {
    return {row, values + slots, indices + slots, room - slots};
  }
  __host__ __device__ WriteSelected operator[](std::ptrdiff_t slot) const { return *this + slot; }
  __host__ __device__ WriteSelected operator*() const { return *this; }

  __device__ WriteSelected& operator=(Index i) {
    if (room > 0) {
      *values = row[i];
      *indices = i;
    }
    return *this;
  }
};

/// The rows of one launch. Each has its own part of `sorted` and `scratch`.
template <class Key>
struct Wave {
  const Key* input;
  Key* values;
  Index* indices;
  int n;
  int k;
  Key* sorted;
  std::uint8_t* scratch;
  std::size_t scratch_bytes;
  cudaError_t* status;

  __host__ __device__ cudaError_t sort(std::size_t row, void* storage, std::size_t& bytes) const {
    return cub::DeviceRadixSort::SortKeysDescending(storage, bytes, input + (row * n),
                                                    sorted + (row * n), n);
  }

  /// Fills the row's slots from `first_slot` on.
  __host__ __device__ cudaError_t select(std::size_t row, void* storage, std::size_t& bytes,
                                         std::uint64_t kth, bool above, int first_slot) const {
    const Key* keys = input + (row * n);
    const std::size_t slot = (row * k) + first_slot;
    const WriteSelected<Key> output{keys, values + slot, indices + slot, k - first_slot};
    return cub::DeviceSelect::If(storage, bytes, thrust::make_counting_iterator(Index{0}), output,
                                 thrust::make_discard_iterator(), n,
                                 IsAboveOrAt<Key>{keys, kth, above});
  }

  __device__ void report(cudaError_t result) const {
    if (result != cudaSuccess) {
      *status = result;
    }
  }
};

/// One thread a row, once `sorted` holds the row in descending order. It selects the items above
/// the k-th key, and fills the remaining slots with the first of those that equal it. k is not 0.
template <class Key>
__global__ void select_rows(Wave<Key> wave) {
  const std::size_t row = blockIdx.x;
  const Key* sorted = wave.sorted + (row * wave.n);
  const std::uint64_t kth = ordered_bits(sorted[wave.k - 1]);
  // Step back over the ties, to count the keys above the k-th.
  int above_kth = wave.k - 1;
  while (above_kth > 0 && ordered_bits(sorted[above_kth - 1]) == kth) {
    --above_kth;
  }
  // A block's launches run in order, so they can share the scratch.
  void* scratch = wave.scratch + (row * wave.scratch_bytes);
  wave.report(wave.select(row, scratch, wave.scratch_bytes, kth, true, 0));
  wave.report(wave.select(row, scratch, wave.scratch_bytes, kth, false, above_kth));
}

/// One thread a row launches that row's sort, and the first also queues `select_rows`. A wave has
/// so few rows that their launches fit the device's limit on pending ones.
template <class Key>
__global__ void sort_rows(Wave<Key> wave) {
  const std::size_t row = blockIdx.x;
  wave.report(wave.sort(row, wave.scratch + (row * wave.scratch_bytes), wave.scratch_bytes));
  // A kernel cannot wait for its children, but its tail launch starts after all of them. Tail
  // launches run one at a time, so one serves every row.
  if (row == 0) {
    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in code that clang makes for this launch.
    select_rows<<<gridDim.x, 1, 0, cudaStreamTailLaunch>>>(wave);
    wave.report(cudaGetLastError());
  }
}

template <class Key>
void measure(const TopKProblem& problem, Trial& trial) {
  const TopKShape shape = problem.shape;
  std::size_t pending_limit = 0;
  check_cuda(cudaDeviceGetLimit(&pending_limit, cudaLimitDevRuntimePendingLaunchCount),
             "asking for the limit on pending launches");
  const std::size_t wave_rows =
      std::clamp(pending_limit / launches_per_row, std::size_t{1}, shape.rows);

  Wave<Key> wave{problem.input.as<Key>(), problem.values.as<Key>(), problem.indices.as<Index>(),
                 static_cast<int>(shape.n), static_cast<int>(shape.k)};
  std::size_t sort_bytes = 0;
  std::size_t select_bytes = 0;
  check_cuda(wave.sort(0, nullptr, sort_bytes), "sizing the sort's scratch");
  check_cuda(wave.select(0, nullptr, select_bytes, 0, true, 0), "sizing the selection's scratch");
  wave.scratch_bytes = std::max(sort_bytes, select_bytes);
  Workspace& workspace = trial.workspace();
  wave.scratch = workspace.scratch<std::uint8_t>("temp_storage", wave_rows * wave.scratch_bytes);
  wave.sorted = workspace.scratch<Key>("sorted", wave_rows * shape.n);
  wave.status = workspace.device_status();

  trial.measure([&] {
    for (std::size_t row = 0; row < shape.rows && shape.k != 0; row += wave_rows) {
      Wave<Key> next = wave;
      next.input += row * shape.n;
      next.values += row * shape.k;
      next.indices += row * shape.k;
      sort_rows<<<std::min(wave_rows, shape.rows - row), 1, 0, trial.stream()>>>(next);
    }
  });
}

void run(TopKProblem& problem, Trial& trial) {
  TopKProblem::Keys::visit(problem.input.type,
                           [&](auto key) { measure<decltype(key)>(problem, trial); });
}

const RegisterVariant<TopKProblem> variant(
    {.name = "cdp",
     .api = "cub::DeviceRadixSort and cub::DeviceSelect, called by one thread a row"},
    run);

}  // namespace
}  // namespace cubscope
