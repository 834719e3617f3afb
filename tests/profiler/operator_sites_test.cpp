#include <gmock/gmock.h>

#include "tests/profiler/recording.hpp"

namespace cubscope {
namespace {

/// Two calls of an operator of PyTorch's.
struct OperatorRecording : testing::Recording {
  [[nodiscard]] ObservedSite site_of(const std::string& route) {
    using enum FrameworkCall::Operator;
    attribution.framework.within = route.starts_with("topk") ? topk : sort;
    play("torch-2.11/" + route);
    play("torch-2.11/" + route);
    return site("");
  }

  [[nodiscard]] auto inputs() const {
    return std::ranges::count_if(player.launches, &LaunchData::has_input);
  }
};

TEST(OperatorSites, EachRouteIsOneSiteWithTheShapeOfItsTensor) {
  const std::map<std::string, std::string> operands{{"short_rows", "f32, 9 x 20"},
                                                    {"columns", "f32, 9 x 100"},
                                                    {"all_as_one", "f32, 9 x 9000"},
                                                    {"segmented", "f32, 200 x 9000"},
                                                    {"row_by_row", "f32, 3 x 1500000"},
                                                    {"topk_by_block", "f32, 9 x 1000, k = 5"},
                                                    {"topk_by_grid", "f32, 9 x 150000, k = 50"}};
  for (const auto& [route, expected] : operands) {
    SCOPED_TRACE(route);
    const ObservedSite observed = OperatorRecording().site_of(route);
    EXPECT_EQ(observed.site.describe_operands(), expected);
    EXPECT_EQ(observed.site.calls, 2);
    EXPECT_EQ(observed.total.types.descending, route == "all_as_one" || route == "topk_by_block");
    EXPECT_EQ(observed.may_swap_ties, route == "short_rows" || route.starts_with("topk"));
  }
}

TEST(OperatorSites, OnlyRowsThatLieEndToEndAreCopied) {
  for (const auto& [route, inputs] : {std::pair("short_rows", 2), {"columns", 0}}) {
    OperatorRecording recording;
    EXPECT_GT(recording.site_of(route).site.gpu_us, 0);
    EXPECT_EQ(recording.inputs(), inputs) << route;
  }
}

TEST(OperatorSites, AKernelWithOtherParametersIsTimedAndNotRead) {
  OperatorRecording recording;
  recording.player.edit_launch = [](testing::TracedLaunch& launch) { launch.sizes.front() += 8; };
  const Site site = recording.site_of("topk_by_block").site;
  EXPECT_EQ(site.describe_operands(), "arguments not read");
  EXPECT_GT(site.gpu_us, 0);
  EXPECT_EQ(recording.inputs(), 0);
}

}  // namespace
}  // namespace cubscope
