#include "probe/mapped_store.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "core/text.hpp"

namespace cubscope {
namespace {

class SmallStore : public testing::Test {
 protected:
  using Strings = SharedStrings<1 << 14>;

  Mapping mapping{sizeof(Strings)};
  Strings& strings = mapping.as<Strings>();
};

TEST_F(SmallStore, KeepsEachStringAndStackOnce) {
  const CallStack stack{{"/lib/a b.so", 16}, {"", std::uintptr_t{1} << 46}, {"/lib/a b.so", 0}};
  for (int i = 0; i < 10'000; ++i) {
    ASSERT_EQ(strings[strings.add(stack)], stack);
    ASSERT_EQ(strings.add("same"), strings.add("same"));
  }
  EXPECT_EQ(strings[strings.add("new")], "new");
  EXPECT_THAT(strings[StoredStack{}], testing::IsEmpty());
}

TEST_F(SmallStore, GivesEachThreadItsOwnTextThoughTheIndexIsFull) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 500; ++i) {
        EXPECT_EQ(strings[strings.add(concat(i))], concat(i));
      }
    });
  }
}

TEST_F(SmallStore, StaysWithinItsRoom) {
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    EXPECT_EQ(strings[strings.add(std::string(5000, letter))].size(), Strings::longest);
  }
  EXPECT_TRUE(strings.add("e").empty());
  EXPECT_EQ((strings[StoredText{UINT32_MAX, 2}]), "");
}

}  // namespace
}  // namespace cubscope
