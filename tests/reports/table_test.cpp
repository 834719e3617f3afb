#include "reports/terminal/table.hpp"

#include <gmock/gmock.h>

#include "reports/model/units.hpp"

namespace cubscope {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Entry timed(const char* variant, const char* n, double microseconds, Clocks clocks = {}) {
  return {.family = "sort",
          .variant = variant,
          .params = {{"n", n}},
          .status = Status::ok,
          .measurement = Measurement{
              .real_time = microseconds, .timing_mode = "graph", .clocks = std::move(clocks)}};
}

TEST(Table, GroupsAWorkloadsVariantsFromTheFastestDown) {
  const std::string table = render_table(
      {.entries = {timed("slow", "8", 25), timed("slow", "9", 1), timed("fast", "8", 10)}});
  EXPECT_THAT(table, ContainsRegex("sort n:8\n  fast +10.00 us[^\n]* 1.00x[^\n]*\n"
                                   "  slow +25.00 us[^\n]* 2.50x[^\n]*\n"
                                   "sort n:9\n  slow +1.000 us[^\n]* 1.00x"));
}

TEST(Table, KeepsAFloorOutOfTheRanking) {
  const Entry floor{.family = "sort",
                    .variant = "read",
                    .params = {{"n", "8"}},
                    .status = Status::ok,
                    .measurement = Measurement{.real_time = 1, .is_floor = true}};
  EXPECT_THAT(render_table({.entries = {floor, timed("real", "8", 25)}}),
              ContainsRegex("sort n:8\n  real [^\n]* 1.00x[^\n]*\n  read +1.000 us[^\n]* floor"));
}

TEST(Table, DoesNotRoundASmallShareOfTheBandwidthToNothing) {
  const Entry sort{.params = {{"n", "8"}},
                   .status = Status::ok,
                   .measurement = Measurement{
                       .real_time = 1, .bandwidth_ceiling = "copy", .bandwidth_share = 0.004}};
  EXPECT_THAT(render_table({.entries = {sort}}), HasSubstr(" 0.4% copy"));
}

TEST(Table, ShowsThrottling) {
  const std::string table =
      render_table({.entries = {timed("hot", "8", 1, {1, 2, {"power cap"}})}});
  EXPECT_THAT(table, HasSubstr("THROTTLED (power cap)"));
  EXPECT_THAT(table, HasSubstr("throttled during 1 of them"));
}

TEST(Table, GivesEachFindingsLineRuleAndFix) {
  const Finding finding{Rule::order, Severity::error, "unsorted", "sort it", "Sort", "a.cu", 7};
  EXPECT_THAT(render_table({.findings = {{"sort/bad", finding}}}),
              HasSubstr("sort/bad\na.cu:7: error [order] Sort: unsorted\n  fix: sort it\n"));
}

TEST(Units, ScaleToReadableNumbers) {
  EXPECT_EQ(format_time(21.5), "21.50 us");
  EXPECT_EQ(format_time(6344), "6.344 ms");
  EXPECT_EQ(format_rate(4.21e12), "4.21 T");
  EXPECT_EQ(format_bytes(767), "767 B");
  EXPECT_EQ(format_bytes(1 << 30), "1.00 GiB");
}

}  // namespace
}  // namespace cubscope
