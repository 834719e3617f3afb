#include <algorithm>
#include <array>
#include <cub/device/device_radix_sort.cuh>
#include <functional>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::device_launch {
namespace {

// One thread a row sorts it by CUDA dynamic parallelism, to learn its k-th largest key.
namespace cub = CUB_NS_QUALIFIER;

// A sort of one tile is a single kernel, which waits for no other block.
constexpr int n = 1024;
constexpr int k = 8;

enum class Plan : std::uint8_t { read_at_once, free_at_once, tail_launch };

struct Rows {
  const int* keys;
  int* sorted;
  int* kth;
  std::uint8_t* scratch;
  int count;
  cudaError_t* status;

  __device__ void sort(const int* row_keys, int row) const {
    std::size_t bytes = 1;
    report(cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, row_keys,
                                                    sorted + (std::ptrdiff_t{row} * n), n));
  }

  __device__ void read_kth(int row) const { kth[row] = sorted[(row * n) + k - 1]; }

  __device__ void report(cudaError_t result) const {
    if (result != cudaSuccess) {
      *status = result;
    }
  }
};

__global__ void finish_row(Rows rows, int row, int* copy) {
  rows.read_kth(row);
  free(copy);
}

__global__ void other_work() {
  for (int millisecond = 0; millisecond < 50; ++millisecond) {
    __nanosleep(1'000'000);
  }
}

__global__ void top_k(Rows rows, Plan plan) {
  // The sorts queue up behind this, as on a busy GPU. On an idle one they can win the race.
  other_work<<<1, 1>>>();  // NOLINT(modernize-use-nullptr): as below.
  for (int row = 0; row < rows.count; ++row) {
    int* copy = static_cast<int*>(malloc(n * sizeof(int)));
    if (copy == nullptr) {
      return rows.report(cudaErrorMemoryAllocation);
    }
    memcpy(copy, rows.keys + (std::ptrdiff_t{row} * n), n * sizeof(int));
    rows.sort(copy, row);
    if (plan == Plan::read_at_once) {
      rows.read_kth(row);
      continue;
    }
    if (plan == Plan::free_at_once) {
      // A later row gets the same memory, and overwrites it.
      free(copy);
      copy = nullptr;
    }
    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in code that clang makes for this launch.
    finish_row<<<1, 1, 0, cudaStreamTailLaunch>>>(rows, row, copy);
    rows.report(cudaGetLastError());
  }
}

void run(Fixture& fixture, Plan plan, int count) {
  std::vector<int> keys(std::size_t{n} * count);
  std::ranges::generate(keys, [i = 0]() mutable { return static_cast<int>(mix(i++) % 1'000'000); });
  const Rows rows{fixture.upload("keys", keys),
                  fixture.allocate<int>("sorted", keys.size()),
                  fixture.allocate<int>("kth", count),
                  fixture.allocate<std::uint8_t>("temp_storage", 1),
                  count,
                  reinterpret_cast<cudaError_t*>(fixture.upload<int>("status", {0}))};
  top_k<<<1, 1>>>(rows, plan);
  check_launch("launching top-k");
  check_cuda(Fixture::executor().read(rows.status), "in device code");

  std::vector<int> right;
  for (auto row = keys.begin(); row != keys.end(); row += n) {
    std::sort(row, row + n, std::greater{});
    right.push_back(row[k - 1]);
  }
  fixture.expect(rows.kth, right);
}

void count_wrong_rows(Fixture& fixture, std::size_t row, std::size_t column) {
  constexpr std::array counts{1, 8, 64};
  run(fixture, static_cast<Plan>(row), counts.at(column));
  fixture.remark(fixture.symptoms().empty() ? "right" : "wrong rows");
}

const Entry read({
    .name = "child-grid-read",
    .rule = Rule::stream,
    .symptom = "A top-k that calls CUB from a parent kernel is wrong in every row.",
    .cause = "In device code a CUB call only queues child grids. The k-th key is read before they "
             "have run.",
    .fix = "Read the result in a kernel launched into cudaStreamTailLaunch, which starts after all "
           "the children.",
    .wrong = [](Fixture& fixture) { run(fixture, Plan::read_at_once, 64); },
    .fixed = [](Fixture& fixture) { run(fixture, Plan::tail_launch, 64); },
    .investigation =
        Investigation{
            .title = "What the thread does after each call, by the number of rows.",
            .rows = {"reads the result", "frees the input", "leaves both to a tail launch"},
            .columns = {"1 row", "8 rows", "64 rows"},
            .explanation = "The old cure was cudaDeviceSynchronize in the kernel. A child need not "
                           "start while its parent runs, so that wait had to be able "
                           "to swap the parent out, which cost time and reserved memory at each "
                           "level of nesting. CUDA 11.6 deprecated it, and the dynamic "
                           "parallelism of CUDA 12, the only kind from sm_90 on, does not have it. "
                           "A parent can no longer see what its children write.",
        },
    .variation = count_wrong_rows,
});

const Entry freed({
    .name = "child-grid-free",
    .rule = Rule::stream,
    .symptom = "Rows of such a top-k hold the results of other rows.",
    .cause = "The kernel frees the sort's input while the child grid has yet to read it, and a "
             "later malloc hands it out again.",
    .fix = "Free it in a kernel launched into cudaStreamTailLaunch.",
    .wrong = [](Fixture& fixture) { run(fixture, Plan::free_at_once, 64); },
    .fixed = [](Fixture& fixture) { run(fixture, Plan::tail_launch, 64); },
});

}  // namespace
}  // namespace cubscope::misuse::device_launch
