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

}  // namespace
}  // namespace cubscope
