#include <cstdint>

#include "core/key_type.hpp"
#include "python/native/calls.h"

// The limits are from `python_figures.py any-input --force`, on an H200 with PyTorch 2.11. A call
// takes the longer of the host's time and the GPU's, and from Python the host's is about 25 us.

namespace {

/// PyTorch's own takes the host longer than ours, unless we must copy the rows there and back.
bool sort_wins(std::int64_t rows, std::int64_t n, bool is_strided) {
  return n > 1 && (!is_strided || n > 4096 || rows * n >= 1 << 21);
}

/// Whether PyTorch's kernels take longer than our call takes the host. They read a wide key twice
/// as often.
bool is_long_top_k(std::int64_t rows, std::int64_t n, bool is_wide, bool is_strided) {
  const std::int64_t scale = std::int64_t{is_strided ? 3 : 1} * (is_wide ? 1 : 2);
  return rows >= scale << 14 || n >= scale * 6144 || rows * n >= scale << 19;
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
  const bool wins = k == 0 ? sort_wins(rows, n, strided != 0)
                           : is_long_top_k(rows, n, is_wide, strided != 0) &&
                                 has_few_results(rows, n, k, (flags & cubscope_best_first) != 0);
  return wins ? 1 : 0;
}

const char* cubscope_error_text(cudaError_t status) { return cudaGetErrorString(status); }
