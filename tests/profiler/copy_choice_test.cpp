#include "profiler/runtime/copy_choice.hpp"

#include <gmock/gmock.h>

#include <bit>

namespace cubscope {
namespace {

using ::testing::UnorderedElementsAre;

/// A stack whose calls take as long as they have items, and whose copies are saved at once.
class CopyChoice : public ::testing::Test {
 protected:
  void call(std::uint64_t items, std::optional<std::uint64_t> segments = std::nullopt) {
    record.algorithm = segments ? Algorithm::segmented_sort : Algorithm::radix_sort;
    record.types.key = record.types.offset = KeyType::u32;
    ObservedCall observed{&record};
    observed.arguments[Argument::count] = items;
    observed.arguments[Argument::segments] = segments;
    ++record.calls;
    const bool is_copied = worth_of_copying(observed, {}) != Worth::no;
    record.time_by_size.at(std::bit_width(observed.size())) += items;
    if (is_copied) {
      const CopiedInput copy{CopiedInput::State::saved, observed.size(), items, record.calls};
      record.copies.at(place_for(record, copy)) = copy;
      ++copies;
    }
  }

  [[nodiscard]] std::vector<std::uint64_t> kept() const {
    std::vector<std::uint64_t> items;
    std::ranges::transform(record.copies, std::back_inserter(items), &CopiedInput::items);
    std::erase(items, 0U);
    return items;
  }

  StackRecord record;
  int copies = 0;
};

TEST_F(CopyChoice, CallsOfAboutOneSizeAreCopiedAtFirstAndOnceMoreLater) {
  for (std::uint64_t i = 0; i < 100; ++i) {
    call(1000 + i);
  }
  EXPECT_THAT(kept(), UnorderedElementsAre(1007));
  EXPECT_EQ(copies, 2);
}

TEST_F(CopyChoice, OfManySizesTheCostliestAndTheLargestStay) {
  for (const std::uint64_t items : {10U, 100U, 1'000U, 10'000U, 100'000U, 1'000'000U}) {
    call(items);
  }
  for (int i = 0; i < 5000; ++i) {
    call(10);
    call(100);
  }
  EXPECT_THAT(kept(), UnorderedElementsAre(10, 100, 100'000, 1'000'000));
  EXPECT_LT(copies, 12);
}

TEST_F(CopyChoice, SizesThatTakeTurnsDoNotDisplaceEachOtherForEver) {
  for (int round = 0; round < 1000; ++round) {
    for (std::uint64_t items = 4; items < 1'000'000; items *= 3) {
      call(items);
    }
  }
  EXPECT_LT(copies, 25);
}

TEST_F(CopyChoice, AsManySegmentsOfOtherLengthsAreAnotherShape) {
  for (int i = 0; i < 50; ++i) {
    call(i % 2 == 0 ? 4000 : 900'000, 500);
  }
  EXPECT_THAT(kept(), UnorderedElementsAre(4000, 900'000));
}

}  // namespace
}  // namespace cubscope
