#include <gtest/gtest.h>

#include "kernels/sort/plan.hpp"
#include "tests/kernels/patterns.hpp"
#include "tests/kernels/sort_call.hpp"
#include "tests/kernels/topk_call.hpp"

// What the calls promise, as far as it shows without a GPU.

namespace cubscope {
namespace {

/// Draws two sizes and a step, and expects `ask` for no less scratch once either has grown by it.
template <class Ask>
void expect_scratch_never_falls(std::size_t most_first, std::size_t most_second, Ask ask) {
  Random random(5);
  const auto bytes_for = [&](SortTypes types, std::size_t first, std::size_t second) {
    std::size_t bytes = 0;
    EXPECT_EQ(
        ask(types, bytes, static_cast<std::int64_t>(first), static_cast<std::int64_t>(second)),
        cudaSuccess);
    return bytes;
  };
  for (int trial = 0; trial < 100'000 && !testing::Test::HasFailure(); ++trial) {
    const SortTypes types = sort_types()[random() % sort_types().size()];
    const std::size_t first = size_up_to(most_first, random) - 1;
    const std::size_t second = size_up_to(most_second, random) - 1;
    const std::size_t bytes = bytes_for(types, first, second);
    EXPECT_LE(bytes, bytes_for(types, first + size_up_to(first + 1, random), second))
        << first << ' ' << second;
    EXPECT_LE(bytes, bytes_for(types, first, second + size_up_to(second + 1, random)))
        << first << ' ' << second;
  }
}

constexpr std::size_t half_of_most = kernels::sort::max_items / 2;

TEST(SortScratch, NeverFallsAsTheArrayGrows) {
  expect_scratch_never_falls(half_of_most, 1,
                             [](SortTypes types, std::size_t& bytes, auto n, auto) {
                               return SortCall{types, n}.whole(nullptr, bytes);
                             });
}

TEST(SortScratch, NeverFallsAsItemsOrSegmentsGrow) {
  for (const bool double_buffered : {false, true}) {
    expect_scratch_never_falls(
        half_of_most, half_of_most, [&](SortTypes types, std::size_t& bytes, auto n, auto count) {
          return SortCall{types, n}.in_segments(nullptr, bytes, {count, {}, {}, double_buffered});
        });
  }
}

TEST(SortScratch, NeverFallsAsRowsOrTheirLengthGrow) {
  expect_scratch_never_falls(1 << 15, 1 << 19,
                             [](SortTypes types, std::size_t& bytes, auto rows, auto n) {
                               return SortCall{types, rows * n}.in_rows(nullptr, bytes, rows);
                             });
}

TEST(Architectures, EachKeepsItsOwnHostCodeInOneProgram) {
  const auto older = SortsAsBuilt<Build::compute_75>::entries();
  const auto newer = SortsAsBuilt<Build::compute_80>::entries();
  EXPECT_NE(older[0], newer[0]);
  EXPECT_NE(older[1], newer[1]);
  EXPECT_NE(top_k_entry<Build::compute_75>(), top_k_entry<Build::compute_80>());
}

}  // namespace
}  // namespace cubscope
