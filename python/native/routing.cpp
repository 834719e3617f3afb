#include <cstdint>

#include "core/key_type.hpp"
#include "kernels/topk/plan.hpp"
#include "python/native/calls.h"

// The limits are from `python_figures.py any-input --force`, on an H100 with PyTorch 2.11. A call
// takes the longer of the host's time and the GPU's. Each launch takes the host about 4 us, and
// going through Python costs as much whether we take the call or leave it. Every sort wins.

namespace {

/// Up to these, one warp selects a row's results and orders them.
constexpr std::int64_t warp_k = cubscope::kernels::warp_threads;
constexpr std::int64_t warp_n = cubscope::kernels::topk::longest_tiny_row / 2;

/// How many more kernels a small top-k of ours launches than PyTorch's. With no results to sort,
/// PyTorch has only one, which we cannot beat, so ours then counts as one more.
int extra_launches(std::int64_t n, std::int64_t k, bool is_sorted, bool is_strided) {
  const int transposes = is_strided && k != 1 ? 2 : 0;
  if (k == 1 || !is_sorted) {
    return transposes + 1;
  }
  return transposes - (k <= warp_k && n <= warp_n ? 1 : 0);
}

/// Whether PyTorch's kernels take longer than those launches. They read a wide key twice as often.
bool hides_launches(int launches, std::int64_t rows, std::int64_t n, bool is_wide) {
  const std::int64_t scale = std::int64_t{launches} * (is_wide ? 1 : 2);
  return rows >= scale * 4096 || n >= scale * 1536 || rows * n >= scale * 131072;
}

/// We sort the results by a bitonic network, even where PyTorch need not sort them.
bool has_few_results(std::int64_t rows, std::int64_t n, std::int64_t k, bool is_sorted) {
  const bool is_small_part = k <= 32 || (k <= 4096 && k <= n / 16);
  return is_small_part || (is_sorted && (k <= 256 || (k <= 1 << 15 && rows * k <= 1 << 17)));
}

}  // namespace

int cubscope_outruns_torch(int type, unsigned flags, int64_t rows, int64_t n, int64_t k,
                           int strided) {
  if (rows < 1 || rows > INT32_MAX || n > INT32_MAX) {
    return 0;
  }
  const bool is_wide = byte_width(static_cast<cubscope::KeyType>(type)) == 8;
  const bool is_sorted = (flags & cubscope_best_first) != 0;
  const bool wins =
      k == 0 || (hides_launches(extra_launches(n, k, is_sorted, strided != 0), rows, n, is_wide) &&
                 has_few_results(rows, n, k, is_sorted));
  return wins ? 1 : 0;
}

const char* cubscope_error_text(cudaError_t status) { return cudaGetErrorString(status); }
