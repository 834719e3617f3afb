#include "reports/model/diagnosis.hpp"

#include <gmock/gmock.h>

#include "reports/terminal/annotations.hpp"

namespace cubscope {
namespace {

const Finding error = make_finding(Rule::overlap, "message", "fix");
const Finding advice = make_finding(Rule::slow_shape, "message", "fix", Severity::note);

Diagnosis concluded(const Attempt& wrong, const Attempt& fixed = {}, Rule rule = Rule::overlap) {
  Diagnosis diagnosis{.rule = rule};
  diagnosis.conclude(wrong, fixed);
  return diagnosis;
}

TEST(Diagnosis, TheOutcomeFollowsFromWhatHappened) {
  EXPECT_EQ(concluded({.symptoms = {error}}).outcome, Reproduction::reproduced);
  EXPECT_EQ(concluded({.failure = "fault"}).outcome, Reproduction::reproduced);
  EXPECT_EQ(concluded({.microseconds = 9}, {.microseconds = 3}).outcome, Reproduction::reproduced);
  EXPECT_EQ(concluded({.evidence = {error}}).outcome, Reproduction::latent);
  EXPECT_EQ(concluded({.evidence = {advice}}).outcome, Reproduction::not_reproduced);
  EXPECT_EQ(concluded({.skipped = "one GPU"}).outcome, Reproduction::skipped);
}

TEST(Diagnosis, FailsOnAnUnseenMistakeOrABadFix) {
  const Attempt seen{.evidence = {error}};
  EXPECT_FALSE(concluded(seen, {.evidence = {advice}}).is_failure());
  EXPECT_TRUE(concluded(seen, seen).is_failure());
  EXPECT_TRUE(concluded(seen, {.symptoms = {error}}).is_failure());
  EXPECT_TRUE(concluded({}).is_failure());
  EXPECT_FALSE(concluded({}, {}, Rule::cub_bug).is_failure()) << "a later CUB may be right";
  EXPECT_THAT(render_diagnosis(concluded(seen, seen)), testing::HasSubstr("FIXED VERSION FAILED"));
}

TEST(Annotation, KeepsTextFromBecomingACommand) {
  EXPECT_EQ(
      github_annotation(
          {Rule::overlap, Severity::note, "100%\n::error::x", "f", "A::B", "a,b:c.cu", 3}),
      "::notice file=a%2Cb%3Ac.cu,line=3,title=[overlap] A%3A%3AB::100%25%0A::error::x%0Afix: "
      "f\n");
}

TEST(Annotation, PutsNewFindingsFirstAndCountsThoseThatGitHubLeavesOut) {
  using testing::HasSubstr;
  std::vector<ReportedFinding> findings(9, {.finding = error, .known = true});
  findings.push_back({.finding = make_note(Rule::surprise, "fresh", "f")});
  EXPECT_THAT(github_annotations(findings), testing::Not(HasSubstr("more")));

  findings.insert(findings.end(), 2, findings.front());
  const std::string text = github_annotations(findings);
  EXPECT_LT(text.find("fresh"), text.find("Known error"));
  EXPECT_THAT(text, HasSubstr("%0AGitHub shows 10 notices; the log has 2 more."));
  EXPECT_THAT(text, testing::Not(HasSubstr("::error")));
}

}  // namespace
}  // namespace cubscope
