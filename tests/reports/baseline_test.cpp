#include "reports/model/baseline.hpp"

#include <gmock/gmock.h>

namespace cubscope {
namespace {

ReportedFinding of_block_scan(const char* file, int line) {
  Finding finding = make_finding(Rule::overlap, "the block has another shape.", "");
  finding.api = "BlockScan";
  finding.file = file;
  finding.line = line;
  return {.finding = finding, .function = ""};
}

std::vector<bool> known_among(std::vector<ReportedFinding> findings) {
  CheckSummary check{.program = {"app"}, .exit_status = 0};
  Baseline(check, {of_block_scan("/old/scan.cu", 10)}).apply(check, findings);
  std::vector<bool> known;
  std::ranges::transform(findings, std::back_inserter(known), &ReportedFinding::is_known);
  return known;
}

TEST(Baselines, ACollectiveMayMoveWithinItsFile) {
  using ::testing::ElementsAre;
  EXPECT_THAT(known_among({of_block_scan("/new/scan.cu", 25)}), ElementsAre(true));
  EXPECT_THAT(known_among({of_block_scan("/new/other.cu", 10)}), ElementsAre(false));
  EXPECT_THAT(known_among({of_block_scan("/new/scan.cu", 5), of_block_scan("/new/scan.cu", 10)}),
              ElementsAre(false, true));
}

}  // namespace
}  // namespace cubscope
