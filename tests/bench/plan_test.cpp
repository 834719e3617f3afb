#include "bench/plan/plan.hpp"

#include <gmock/gmock.h>

#include "core/usage_error.hpp"

namespace cubscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::unique_ptr<Problem> no_problem(const Params& /*params*/, Workspace& /*workspace*/) {
  return nullptr;
}

Objection k_above_n(const Params& params) {
  return params.count("k") > params.count("n") ? Objection("k is larger than n") : std::nullopt;
}

class Planning : public testing::Test {
 protected:
  Planning() {
    registry.add_variant("pick", {{.name = "fast"}});
    registry.add_family("pick",
                        {.axes = {Axis::count("n", 8, 0, ""), Axis::count("k", 2, 1, "")},
                         .suites = {.quick = {"n=8"}, .ci = {"n=2^3,16", "n=8 k=2,4"}},
                         .nonsense = k_above_n},
                        no_problem);
    registry.add_family("sum",
                        {.axes = {Axis::types({KeyType::u32, KeyType::f32}),
                                  Axis::count("n", 8, 0, ""), Axis::fraction("share", 0.5, "")},
                         .suites = {.quick = {"n=4"}}},
                        no_problem);
    registry.add_variant("sum", {{.name = "plain"}});
  }

  [[nodiscard]] std::vector<std::string> names(const Request& request) const {
    std::vector<std::string> names;
    for (const Configuration& configuration : make_plan(registry, request)) {
      names.push_back(configuration.name);
    }
    return names;
  }

  void expect_refusal(const Request& request, const std::string& text) const {
    EXPECT_THAT([&] { return names(request); },
                testing::ThrowsMessage<UsageError>(HasSubstr(text)));
  }

  Registry registry;
};

TEST_F(Planning, ASuiteListsEachWorkloadOnce) {
  EXPECT_THAT(names({.suite = Suite::ci}),
              ElementsAre("pick/fast/n:8/k:2", "pick/fast/n:16/k:2", "pick/fast/n:8/k:4"));
}

TEST_F(Planning, AnAxisReplacesValuesInTheFamiliesThatHaveIt) {
  EXPECT_THAT(
      names({.axes = {"n=2^4+1", "k=1,3"}}),
      ElementsAre("pick/fast/n:17/k:1", "pick/fast/n:17/k:3", "sum/plain/type:u32/n:17/share:0.5"));
}

TEST_F(Planning, ValuesMayBeTypedLoosely) {
  EXPECT_THAT(names({.filter = "^SUM", .axes = {" Type = F32, ", "N=16 ,2^4", "share=.250"}}),
              ElementsAre("sum/plain/type:f32/n:16/share:0.25"));
}

TEST_F(Planning, NonsenseIsKeptAsASkipUnlessNothingElseIsLeft) {
  const Plan plan = make_plan(registry, {.filter = "pick", .axes = {"k=8,9"}});
  ASSERT_EQ(plan.size(), 2);
  EXPECT_EQ(plan[0].invalid, std::nullopt);
  EXPECT_EQ(plan[1].invalid, "k is larger than n");
  expect_refusal({.filter = "pick", .axes = {"k=9"}}, "k is larger than n");
}

TEST_F(Planning, MistypedNamesGetTheNearestValidOne) {
  expect_refusal({.axes = {"tpye=u32"}}, "did you mean 'type'");
  expect_refusal({.axes = {"type=f23"}}, "did you mean 'f32'");
  expect_refusal({.filter = "sum/plane"}, "sum/plain/type:u32/n:4");
}

TEST_F(Planning, BadValuesAreNamed) {
  for (const std::string count : {"-1", "1.5", "2^", "2^64", "2^2-5", "1e6", "0x10", "2^48+1"}) {
    expect_refusal({.axes = {"n=" + count}}, "'" + count + "' is not a count");
  }
  expect_refusal({.axes = {"n=1,048,576"}}, "commas separate values");
  expect_refusal({.axes = {"k=0"}}, "k must be at least 1");
  expect_refusal({.axes = {"share=nan"}}, "not a number from 0 to 1");
  expect_refusal({.axes = {"n"}}, "NAME=V1,V2");
  expect_refusal({.filter = "("}, "not a regular expression");
}

TEST_F(Planning, RefusesPastItsLimits) {
  std::string values;
  for (int value = 1; value <= 400; ++value) {
    values += concat(value, ',');
  }
  expect_refusal({.axes = {"n=" + values, "k=" + values}}, "more than 100000");
  expect_refusal({.filter = "*sort*cub*"}, "is a wildcard; did you mean 'sort.*cub'?");
  EXPECT_THAT(make_plan(registry, {.filter = "n:400/k:7$", .axes = {"n=" + values, "k=" + values}}),
              testing::Not(testing::IsEmpty()))
      << "the limit counts what the filter leaves";
  expect_refusal({.filter = std::string(1001, 'a')}, "longer than 1000");
  expect_refusal({.filter = "(.*)*(.*)*(.*)*!"}, "matches nothing");
}

TEST_F(Planning, RegistrationMistakesAreCaught) {
  EXPECT_THROW(registry.add_variant("sum", {{.name = "plain"}}), std::logic_error);
  EXPECT_THROW(registry.add_family("sum", {}, no_problem), std::logic_error);
  registry.add_variant("orphan", {{.name = "plain"}});
  EXPECT_THROW(make_plan(registry, {}), std::logic_error);
}

}  // namespace
}  // namespace cubscope
