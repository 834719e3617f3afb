#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "tests/support/on_both.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

/// More than one pass of a full grid, so that the device's loops wrap round.
constexpr std::uint32_t large = 600'001;

Words count_up(std::uint32_t size) {
  Words words(size);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

using Order = OnBoth;
CUBSCOPE_ON_BOTH(Order);

TEST_P(Order, PassesSortedEmptyAndSingleKeys) {
  for (const Words& keys : {Words{}, Words{7}, Words{1, 1, 2}, count_up(large)}) {
    EXPECT_THAT(check_order(executor(), upload("keys", keys), {}), IsEmpty());
  }
}

TEST_P(Order, FindsOneSwapAnywhere) {
  for (const std::uint32_t i : {1U, 256U, 524'288U, large - 1}) {
    Words keys = count_up(large);
    std::swap(keys[i - 1], keys[i]);
    EXPECT_THAT(
        check_order(executor(), upload("keys", keys), {}),
        ElementsAre(breaks(Rule::order, concat("keys[", i, "] = ", i - 1, " follows ", i))));
  }
}

TEST_P(Order, FollowsTheDirectionAndTheSign) {
  const Array keys = upload<float>("keys", {2.5F, 0.0F, -0.0F, 0.0F, -1.0F});
  EXPECT_THAT(check_order(executor(), keys, {.descending = true}), IsEmpty());
  EXPECT_THAT(check_order(executor(), keys, {}), ElementsAre(breaks(Rule::order, "(2 of 5")));
}

TEST_P(Order, LooksOnlyAtTheBitRange) {
  const Array keys = upload<std::uint16_t>("keys", {0x31, 0x12, 0x23});
  EXPECT_THAT(check_order(executor(), keys, {.bits = {0, 4}}), IsEmpty());
  EXPECT_THAT(check_order(executor(), keys, {.bits = {4, 8}}),
              ElementsAre(breaks(Rule::order, "on bits [4, 8)")));
}

TEST_P(Order, StartsAgainAtEachSegment) {
  const Array keys = upload("keys", Words{5, 6, 7, 1, 2, 3});
  EXPECT_THAT(check_order(executor(), keys, {.segment_length = 3}), IsEmpty());
  EXPECT_THAT(check_order(executor(), keys, {.segment_length = 2}),
              ElementsAre(breaks(Rule::order, "keys[3]")));
}

using Stability = OnBoth;
CUBSCOPE_ON_BOTH(Stability);

TEST_P(Stability, FindsOneSwappedTie) {
  const Array keys = upload("keys", Words{1, 2, 2, 2, 3});
  EXPECT_THAT(check_stability(executor(), keys, upload("from", Words{4, 0, 2, 3, 1}), {}),
              IsEmpty());
  EXPECT_THAT(check_stability(executor(), keys, upload("from", Words{4, 0, 3, 2, 1}), {}),
              ElementsAre(breaks(Rule::stability, "keys[3] = 2 came from position 2")));
}

TEST_P(Stability, KeysTieWhenTheyAgreeInTheBitRange) {
  const Array keys = upload("keys", Words{0x11, 0x21});
  const Array from = upload("from", Words{1, 0});
  EXPECT_THAT(check_stability(executor(), keys, from, {}), IsEmpty());
  EXPECT_THAT(check_stability(executor(), keys, from, {.bits = {0, 4}}),
              ElementsAre(breaks(Rule::stability, "keys[1]")));
}

using Permutation = OnBoth;
CUBSCOPE_ON_BOTH(Permutation);

TEST_P(Permutation, PassesAShuffleAndFindsOneOverwrittenKey) {
  Words keys = count_up(large);
  const Array input = upload("in", keys);
  std::ranges::shuffle(keys, std::mt19937(3));
  EXPECT_THAT(check_permutation(executor(), {input}, {upload("out", keys)}), IsEmpty());

  std::ranges::replace(keys, 17U, 99U);
  EXPECT_THAT(
      check_permutation(executor(), {input}, {upload("out", keys)}),
      ElementsAre(breaks(Rule::duplicate, "1 of 600001 items duplicated, first in[99] = 99"),
                  breaks(Rule::missing, "lost, first in[17] = 17")));
}

TEST_P(Permutation, IsNotFooledByEqualSumsOrEqualSets) {
  const Array input = upload("in", Words{1, 1, 2, 3, 3});
  EXPECT_THAT(check_permutation(executor(), {input}, {upload("out", Words{1, 2, 2, 2, 3})}),
              ElementsAre(breaks(Rule::duplicate, "2 of 5"), breaks(Rule::missing, "2 of 5")));
}

TEST_P(Permutation, TellsTheZerosApart) {
  EXPECT_THAT(check_permutation(executor(), {upload<float>("in", {-0.0F, 1})},
                                {upload<float>("out", {0.0F, 1})}),
              ElementsAre(breaks(Rule::missing, "in[0] = -0"),
                          breaks(Rule::value, "not from the input, first out[0] = 0")));
}

TEST_P(Permutation, FindsValuesThatLeftTheirKeys) {
  const Multiset input{upload("keys_in", Words{30, 10, 20}), upload("values_in", Words{0, 1, 2})};
  const Array keys = upload("keys_out", Words{10, 20, 30});
  EXPECT_THAT(check_permutation(executor(), input, {keys, upload("values_out", Words{1, 2, 0})}),
              IsEmpty());
  EXPECT_THAT(check_permutation(executor(), input, {keys, upload("values_out", Words{2, 1, 0})}),
              ElementsAre(breaks(Rule::value, "2 of 3 values left their keys")));
  EXPECT_THAT(check_permutation(executor(), input, {keys, upload("values_out", Words{1, 1, 0})}),
              ElementsAre(breaks(Rule::duplicate, "values_in[1] = 1"),
                          breaks(Rule::missing, "values_in[2] = 2")));
}

TEST_P(Permutation, FindsAKeyThatChangedSegment) {
  const Array input = upload("in", Words{1, 2, 3, 4});
  const Array output = upload("out", Words{1, 3, 2, 4});
  EXPECT_THAT(check_permutation(executor(), {input, {}, 2}, {output, {}, 2}),
              ElementsAre(breaks(Rule::missing, "2 of 4"), breaks(Rule::value, "2 of 4")));
}

TEST_P(Permutation, CountsAsAMapDoesEvenInManyPasses) {
  std::mt19937 random(4);
  Words before(5000);
  Words after(5000);
  std::map<std::uint32_t, int> balances;
  for (std::size_t i = 0; i < before.size(); ++i) {
    ++balances[before[i] = static_cast<std::uint32_t>(random() % 3000)];
    --balances[after[i] = static_cast<std::uint32_t>(random() % 4000)];
  }
  int lost = 0;
  for (const auto& [key, balance] : balances) {
    lost += std::max(balance, 0);
  }
  for (const std::size_t slots : {1U << 10, 1U << 20}) {
    const MultisetDifference difference =
        subtract(executor(), {upload("before", before)}, {upload("after", after)}, slots);
    EXPECT_EQ(difference.lost.count, lost);
    EXPECT_EQ(difference.duplicated.count + difference.foreign.count, lost);
  }
}

using BitCoverage = OnBoth;
CUBSCOPE_ON_BOTH(BitCoverage);

TEST_P(BitCoverage, WarnsOfOneKeyOutsideTheRangeAndGivesTheRightOne) {
  Words keys(large, 30);
  keys[0] = 1;
  EXPECT_THAT(check_bit_coverage(executor(), upload("keys", keys), {0, 5}), IsEmpty());

  keys.back() = 32;
  const Findings findings = check_bit_coverage(executor(), upload("keys", keys), {0, 5});
  ASSERT_THAT(findings, ElementsAre(breaks(Rule::bit_range, "keys[600000] = 32")));
  EXPECT_EQ(findings[0].severity, Severity::warning);
  EXPECT_THAT(findings[0].fix, HasSubstr("begin_bit = 0 and end_bit = 6"));
}

TEST_P(BitCoverage, NegativeKeysNeedEveryBit) {
  EXPECT_EQ(survey_keys(executor(), upload<std::int32_t>("keys", {-1, 0})).varying, 0xFFFFFFFF);
}

TEST_P(BitCoverage, ARangeOutsideTheKeyIsAnError) {
  const Array keys = upload<std::uint16_t>("keys", {1});
  for (const BitRange range : {BitRange{0, 17}, BitRange{-1, 4}, BitRange{5, 4}}) {
    const Findings findings = check_bit_coverage(executor(), keys, range);
    ASSERT_THAT(findings, ElementsAre(breaks(Rule::bit_range, "no range of a u16")));
    EXPECT_EQ(findings[0].severity, Severity::error);
  }
}

}  // namespace
}  // namespace cubscope
