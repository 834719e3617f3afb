#include "gpu/cuda_error.hpp"
#include "gpu/guard_pages.hpp"
#include "gpu/guarded_buffer.hpp"
#include "tests/support/on_both.hpp"
#include "validators/contents.hpp"
#include "validators/neighbours.hpp"
#include "validators/overlap.hpp"

namespace cubscope {
namespace {

TEST(Overlap, NamesBothBuffersAndTheSharedBytes) {
  Words words(10);
  const auto part = [&](const char* name, std::size_t first, std::size_t size) {
    return Array{name, KeyType::u32, &words[first], size};
  };
  EXPECT_THAT(check_disjoint({part("a", 0, 5), part("b", 5, 5), part("empty", 2, 0), {}}),
              IsEmpty());
  EXPECT_THAT(check_disjoint({part("a", 0, 5), part("b", 4, 5)}),
              ElementsAre(breaks(Rule::overlap, "b overlaps a by 4 bytes, from byte 16")));
  EXPECT_THAT(check_disjoint({part("a", 0, 5), part("b", 5, 1), part("c", 0, 5)}),
              ElementsAre(breaks(Rule::overlap, "c is a")));
}

using Guards = OnBoth;
CUBSCOPE_ON_BOTH(Guards);

TEST_P(Guards, PassWritesInsideTheBuffer) {
  const GuardedBuffer buffer(executor(), "out", KeyType::u16, 1001);
  executor().fill(buffer.array().data, 0, buffer.array().bytes());
  EXPECT_THAT(buffer.check_guards(), IsEmpty());
}

TEST_P(Guards, FindOneStrayByteAndNameItsOffset) {
  constexpr auto zone = static_cast<std::ptrdiff_t>(default_guard_bytes);
  const std::vector<std::pair<std::ptrdiff_t, std::string>> strays{
      {2002, "past its end, from index 1001: 1 bytes changed at byte offsets 2002"},
      {2001 + zone, "past its end, from index 33768"},
      {-1, "before its start, from index -1:"},
      {-zone, "before its start, from index -32768"}};
  for (const auto& [offset, message] : strays) {
    const GuardedBuffer buffer(executor(), "out", KeyType::u16, 1001);
    executor().fill(buffer.array().as<std::uint8_t>() + offset, 0, 1);
    EXPECT_THAT(
        buffer.check_guards(),
        ElementsAre(breaks(Rule::out_of_bounds, "out (1001 items) was written " + message)));
  }
}

TEST_P(Guards, FindACopyThatRunsFromGuardToGuard) {
  const GuardedBuffer source(executor(), "source", KeyType::u32, 10);
  const GuardedBuffer target(executor(), "target", KeyType::u32, 10);
  executor().fill(source.array().data, 0, 40);
  executor().copy(target.array().data, source.array().data, 48);
  EXPECT_THAT(target.check_guards(), ElementsAre(breaks(Rule::out_of_bounds, "from index 10")));
}

using Contents = OnBoth;
CUBSCOPE_ON_BOTH(Contents);

TEST_P(Contents, FindOneChangedInput) {
  Words words(600'001, 5);
  const Array original = upload("in", words);
  const std::uint64_t before = checksum(executor(), original);
  const auto recreate = [&](Array copy) {
    executor().copy(copy.data, original.data, copy.bytes());
  };
  EXPECT_THAT(check_unchanged(executor(), original, before, recreate), IsEmpty());

  words.back() = 4;
  EXPECT_THAT(check_unchanged(executor(), upload("in", words), before, recreate),
              ElementsAre(breaks(Rule::input_modified, "in[600000] = 4 was 5")));
}

TEST_P(Contents, ChecksumSeesASwap) {
  EXPECT_NE(checksum(executor(), upload("a", Words{1, 2})),
            checksum(executor(), upload("b", Words{2, 1})));
}

TEST_P(Contents, FindOneUnwrittenItemButPassAnAnswerThatEqualsAPoison) {
  const Array right = upload("out", Words{0xA5A5A5A5, 0x5A5A5A5A, 7});
  EXPECT_THAT(check_written(executor(), {right, 0xA5}, {right, 0x5A}), IsEmpty());
  EXPECT_THAT(check_written(executor(), {upload("out", Words{1, 0xA5A5A5A5, 7}), 0xA5},
                            {upload("out", Words{1, 0x5A5A5A5A, 7}), 0x5A}),
              ElementsAre(breaks(Rule::missing,
                                 "1 of 3 items were never written, the first at "
                                 "index 1")));
}

TEST_P(Guards, NeighboursTellWhichArrayAnOverrunHit) {
  Neighbours arrays(executor(),
                    {{"A", KeyType::u32, nullptr, 64}, {"B", KeyType::u32, nullptr, 64}});
  arrays.remember();
  executor().fill(arrays[0].data, 0, arrays[0].bytes());
  EXPECT_THAT(arrays.check_only_changed(0), IsEmpty());
  executor().fill(arrays[0].as<std::uint32_t>() + 66, 0, 3 * sizeof(std::uint32_t));
  EXPECT_THAT(arrays.check_only_changed(0),
              ElementsAre(breaks(Rule::out_of_bounds, "66 to 68, which changed 3 items of B")));
}

TEST_P(Guards, PagesEndWhereTheArrayDoes) {
  if (!executor().on_device()) {
    GTEST_SKIP() << "guard pages are for the GPU";
  }
  const auto is_mapped = [](const std::uint8_t* address) {
    cudaPointerAttributes attributes{};
    check_cuda(cudaPointerGetAttributes(&attributes, address), "looking up a pointer");
    return attributes.type == cudaMemoryTypeDevice;
  };
  const GuardPages at_end("A", KeyType::u8, 1000);
  const GuardPages at_start("B", KeyType::u8, 1000, GuardPages::Exact::start);
  EXPECT_TRUE(is_mapped(at_end.array().as<std::uint8_t>() + 999));
  EXPECT_FALSE(is_mapped(at_end.array().as<std::uint8_t>() + 1000));
  EXPECT_TRUE(is_mapped(at_start.array().as<std::uint8_t>()));
  EXPECT_FALSE(is_mapped(at_start.array().as<std::uint8_t>() - 1));
}

using WordSum = OnBoth;
CUBSCOPE_ON_BOTH(WordSum);

TEST_P(WordSum, FindsAnItemThatWasNotRead) {
  const Array input = upload("input", std::vector<std::uint16_t>{1, 0xFFFF, 2, 3, 4});
  EXPECT_THAT(check_word_sum(executor(), input, upload("sums", Words{0x20003, 4})), IsEmpty());
  EXPECT_THAT(
      check_word_sum(executor(), input, upload("sums", Words{0x20003, 0})),
      ElementsAre(breaks(Rule::value, "sums add up to 131075, but the words of input to 131079")));
}

using Allocation = OnBoth;
CUBSCOPE_ON_BOTH(Allocation);

TEST_P(Allocation, FailsWithoutHarmingLaterWork) {
  EXPECT_THROW(Memory(executor(), std::size_t{1} << 60), OutOfMemory);
  EXPECT_NE(checksum(executor(), upload("a", Words{1})), 0);
}

}  // namespace
}  // namespace cubscope
