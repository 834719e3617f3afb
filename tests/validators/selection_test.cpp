#include "validators/selection.hpp"

#include "tests/support/on_both.hpp"
#include "validators/topk.hpp"

namespace cubscope {
namespace {

using Floats = std::vector<float>;

class TopK : public OnBoth {
 protected:
  /// The top three of each of two rows.
  Findings check(const Floats& values, const Words& indices) {
    const Array input = upload<float>("input", {5, 9, 5, 5, 1, -3, -1, -0.0F, -2, -4});
    return check_topk(executor(), input, upload("values", values), upload("indices", indices),
                      {.rows = 2, .n = 5, .k = 3});
  }
};
CUBSCOPE_ON_BOTH(TopK);

TEST_P(TopK, PassesAnyOrderAndAnyChoiceAmongTies) {
  EXPECT_THAT(check({9, 5, 5, -0.0F, -1, -2}, {1, 0, 2, 2, 1, 3}), IsEmpty());
  EXPECT_THAT(check({5, 5, 9, -2, -0.0F, -1}, {3, 2, 1, 3, 2, 1}), IsEmpty());
}

TEST_P(TopK, FindsATieTakenTwice) {
  EXPECT_THAT(check({9, 5, 5, -0.0F, -1, -2}, {1, 2, 2, 2, 1, 3}),
              ElementsAre(breaks(Rule::duplicate, "= 2 occurs more than once in row 0")));
}

TEST_P(TopK, FindsTiesCrowdingOutALargerItem) {
  EXPECT_THAT(check({5, 5, 5, -0.0F, -1, -2}, {0, 2, 3, 2, 1, 3}),
              ElementsAre(breaks(Rule::missing, "input[1] = 9 (row 0, index 1) is left out")));
}

TEST_P(TopK, FindsOneWrongItemInTheLastRow) {
  EXPECT_THAT(check({9, 5, 5, -0.0F, -1, -3}, {1, 0, 2, 2, 1, 0}),
              ElementsAre(breaks(Rule::missing, "(row 1, index 3)")));
}

TEST_P(TopK, FindsAValueThatIsNotAtItsIndex) {
  EXPECT_THAT(check({9, 5, 5, 0.0F, -1, -2}, {1, 0, 2, 2, 1, 3}),
              ElementsAre(breaks(Rule::value, "values[3] = 0, but its index points at input[7]")));
}

TEST_P(TopK, FindsAnIndexOutsideItsRow) {
  EXPECT_THAT(check({9, 5, 5, -0.0F, -1, -2}, {1, 0, 2, 7, 6, 0xFFFFFFFF}),
              ElementsAre(breaks(Rule::value, "indices[3] = 7 is no index into 5 items")));
}

class Select : public OnBoth {
 protected:
  /// The items above 2.
  Findings check(const Floats& values, const Words& indices, std::size_t count = 3) {
    return check_selection(executor(), upload<float>("input", {3, 2, 7, 1, 3}), ordered_bits(2.0F),
                           {upload("values", values), upload("indices", indices), count});
  }
};
CUBSCOPE_ON_BOTH(Select);

TEST_P(Select, PassesTheRightAnswer) { EXPECT_THAT(check({3, 7, 3}, {0, 2, 4}), IsEmpty()); }

TEST_P(Select, FindsAWrongCount) {
  EXPECT_THAT(check({3, 7, 3}, {0, 2, 4}, 2), ElementsAre(breaks(Rule::missing, "is 2, but 3")));
  EXPECT_THAT(check({3, 7, 3}, {0, 2, 4}, 4), ElementsAre(breaks(Rule::value, "is 4, but 3")));
}

TEST_P(Select, FindsAnItemAtTheThreshold) {
  EXPECT_THAT(check({3, 2, 7}, {0, 1, 2}),
              ElementsAre(breaks(Rule::value, "values[1] = 2 is not above")));
}

TEST_P(Select, FindsLostOrderAndRepeats) {
  EXPECT_THAT(check({3, 3, 7}, {0, 4, 2}), ElementsAre(breaks(Rule::order, "2 follows 4")));
  EXPECT_THAT(check({3, 7, 7}, {0, 2, 2}), ElementsAre(breaks(Rule::duplicate, "2 follows 2")));
}

TEST_P(Select, FindsAValueThatIsNotAtItsIndex) {
  EXPECT_THAT(check({3, 7, 7}, {0, 2, 4}), ElementsAre(breaks(Rule::value, "values[2] = 7, but")));
}

}  // namespace
}  // namespace cubscope
