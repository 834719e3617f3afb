#include "python/native/nan_runs.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <vector>

namespace cubscope::native {
namespace {

// As f16.
constexpr std::uint16_t one = 0x3c00;
constexpr std::uint16_t infinity = 0x7c00;
constexpr std::uint16_t nan = 0x7e00;
constexpr std::uint16_t other_nan = 0x7e01;
constexpr std::uint16_t minus_infinity = 0xfc00;
constexpr std::uint16_t minus_nan = 0xfe00;

auto runs_of(const std::vector<std::uint16_t>& row, bool descending, bool nans_first) {
  const NanOrder<std::uint16_t> order{infinity, descending, nans_first};
  const NanRuns runs = order.runs_to_mend(row.data(), row.size());
  return std::pair(runs.astray, runs.total);
}

using ::testing::Pair;

TEST(NanRuns, ARowWithItsNansInPlaceNeedsNothing) {
  EXPECT_THAT(runs_of({minus_infinity, one, infinity}, false, false), Pair(0, 0));
  EXPECT_THAT(runs_of({one, nan, nan}, false, false), Pair(0, 0));
  EXPECT_THAT(runs_of({nan, nan, one}, true, true), Pair(0, 0));
}

TEST(NanRuns, ThoseAtTheOtherEndAreAstray) {
  EXPECT_THAT(runs_of({minus_nan, minus_nan, minus_infinity, nan}, false, false), Pair(2, 3));
  EXPECT_THAT(runs_of({nan, nan, one, minus_nan}, true, false), Pair(2, 3));
  EXPECT_THAT(runs_of({nan, nan, one, minus_nan}, true, true), Pair(1, 3));
  EXPECT_THAT(runs_of({minus_nan, nan, nan}, false, false), Pair(1, 3));
}

TEST(NanRuns, ThoseThatDifferGoBackIntoTheInputsOrder) {
  EXPECT_THAT(runs_of({one, nan, other_nan}, false, false), Pair(0, 2));
}

}  // namespace
}  // namespace cubscope::native
