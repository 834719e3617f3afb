#include "profiler/advice/python_trial.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <fstream>

#include "tools/cli/temporary_file.hpp"

namespace cubscope {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// A `torch.sort` of 32 rows of small integers, that took 1 ms in all.
class PythonAdvice : public ::testing::Test {
 protected:
  PythonAdvice() {
    constexpr std::uint64_t items = 32'000;
    observed.attribution = {.api = "torch.sort", .is_in_package = true};
    call = {.function = "torch.sort", .can_be_rerouted = true, .lines = {{"a.py", 7}}};
    observed.site.place = call.lines.front();
    observed.site.gpu_us = 1000;
    observed.interpreter = "python3";
    StackRecord& total = observed.total;
    total.algorithm = Algorithm::row_sort;
    total.types = {.key = KeyType::i64, .descending = true};
    total.surveyed_calls = total.made_calls = total.calls = 10;
    total.keys = {low_bits(12), low_bits(12), KeyFacts::rise | KeyFacts::fall};
    total.time_by_size.at(std::bit_width(items)) = 1'000'000;
    observed.copies = {{{CopiedInput::State::saved, items, items, 0, 1000}, "/keys"}};
  }

  /// The time and the result of each alternative. The site's own call takes 100 us.
  std::vector<std::string> advise(const std::vector<std::pair<int, const char*>>& outcomes) {
    std::string answer = R"({"cubscope": {"statements": [{"us": 100, "result": "equal"})";
    for (const auto& [time, result] : outcomes) {
      answer += concat(R"(, {"us": )", time, R"(, "result": ")", result, R"("})");
    }
    conclude({answer + "]}}"});
    std::vector<std::string> changes;
    std::ranges::transform(observed.site.advice, std::back_inserter(changes), &Advice::change);
    return changes;
  }

  void conclude(const std::vector<std::string>& answers) {
    observed.site.advice.clear();
    if (std::optional<PythonTrial> trial = PythonTrial::of(observed)) {
      sample = trial->samples(0).at(0);
      trial->conclude(answers, "the time ran out", 1);
    }
  }

  /// With a package whose `_advice.py` is `script`.
  void run_in_python(const std::string& script, Seconds limit = Seconds(60)) {
    const TemporaryFolder package;
    const TemporaryFolder folder;
    std::ofstream(std::filesystem::path(package.path()) / "__init__.py").close();
    std::ofstream(std::filesystem::path(package.path()) / "_advice.py") << script;
    std::vector<PythonTrial> trials;
    if (std::optional<PythonTrial> trial = PythonTrial::of(observed)) {
      trials.push_back(std::move(*trial));
    }
    EXPECT_EQ(run_python_trials(trials, {package.path(), folder.path(), 0, 1, limit}, Interrupts()),
              std::nullopt);
  }

  ObservedSite observed;
  FrameworkCall& call = observed.attribution.framework;
  const std::vector<std::string>& notes = observed.site.notes;
  std::string sample;
};

TEST_F(PythonAdvice, IsTheLineThatWasMeasured) {
  ASSERT_THAT(advise({{25, "equal"}, {60, "equal"}}), ElementsAre("call cubscope.torch.sort"));
  const Advice& advice = observed.site.advice.front();
  EXPECT_THAT(advice.code, HasSubstr("values, indices = cubscope.torch.sort(keys, ...)"));
  EXPECT_DOUBLE_EQ(advice.saved_us, 750);
  EXPECT_EQ(advice.equals, "PyTorch");
  EXPECT_THAT(sample, AllOf(HasSubstr("cubscope.torch.sort(keys, descending=True, stable=True)"),
                            HasSubstr("torch.sort(keys.to(torch.int16), descending=True"),
                            HasSubstr("[32,1000]")));
}

TEST_F(PythonAdvice, OneThatRestsOnTheDataMustBeatTheOther) {
  EXPECT_THAT(advise({{50, "equal"}, {20, "equal"}}),
              ElementsAre("sort the keys as i16", "call cubscope.torch.sort"));
  EXPECT_THAT(advise({{99, "equal"}, {98, "equal"}}), IsEmpty());
}

TEST_F(PythonAdvice, AnotherResultIsNeverAdvised) {
  EXPECT_THAT(advise({{10, "ties"}, {10, "different"}}), IsEmpty());
  EXPECT_THAT(notes, Contains("To call cubscope.torch.sort gave another result."));
  observed.may_swap_ties = true;
  EXPECT_THAT(advise({{10, "ties"}, {10, "different"}}),
              ElementsAre("call cubscope.torch.sort, which orders ties by their index"));
}

TEST_F(PythonAdvice, AShapeThatStandsForOthersIsNamed) {
  advise({{25, "equal"}, {60, "equal"}});
  EXPECT_THAT(notes, IsEmpty());
  observed.site.row_length = {10, 1000};
  advise({{25, "equal"}, {60, "equal"}});
  EXPECT_THAT(notes, ElementsAre(HasSubstr("measured only at 32 x 1000")));
}

TEST_F(PythonAdvice, APackagesCallCanOnlyBeRerouted) {
  call.in_package = CodePlace{"/env/site-packages/lm.py", 3};
  EXPECT_THAT(advise({{10, "equal"}}), ElementsAre("reroute PyTorch's calls to cubscope"));
  EXPECT_THAT(sample, AllOf(HasSubstr(R"("is_rerouted":true)"), Not(HasSubstr("int16"))));
}

TEST_F(PythonAdvice, WhatWasNotMeasuredSaysWhy) {
  conclude({});
  conclude({R"({"cubscope": {"error": "OutOfMemoryError"}})"});
  call.can_be_rerouted = false;
  conclude({});
  EXPECT_THAT(notes, ElementsAre(HasSubstr("the time ran out"), HasSubstr("OutOfMemoryError"),
                                 HasSubstr("with `out`")));
  EXPECT_THAT(observed.site.advice, IsEmpty());
}

TEST_F(PythonAdvice, TheProgramsPythonIsAskedAndItsOtherOutputPassedOver) {
  run_in_python(R"(import json, sys
print("a warning", file=sys.stderr)
for line in open(sys.argv[1]):
    codes = [one["code"] for one in json.loads(line)["statements"]]
    times = [{"us": 10 if "cubscope" in code else 40, "result": "equal"} for code in codes]
    print(json.dumps({"cubscope": {"statements": times}}))
)");
  ASSERT_EQ(observed.site.advice.size(), 1) << ::testing::PrintToString(notes);
  EXPECT_DOUBLE_EQ(observed.site.advice.front().saved_us, 750);
}

TEST_F(PythonAdvice, APythonThatFailsOrHangsGivesANote) {
  run_in_python("raise SystemExit(3)");
  run_in_python("import time; time.sleep(600)", Seconds(0.2));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("exited with status 3"), HasSubstr("ran out")));
}

}  // namespace
}  // namespace cubscope
