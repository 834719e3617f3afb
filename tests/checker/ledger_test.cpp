#include "checker/runtime/ledger.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "checker/runtime/settings.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

Finding at(const std::string& file, int line) {
  return {Rule::overlap, Severity::error, "message", "fix", "Api", file, line};
}

TEST(Ledger, CountsEachSiteOnceAcrossThreads) {
  Ledger ledger;
  CallSpec sort;
  sort.key = KeyType::u8;
  sort.bits = BitRange{0, 8};
  sort.needed_bits = 0;
  sort.most_items = 1;
  std::atomic<int> announced = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 1000; ++i) {
        announced += ledger.record(at("a.cu", i % 100)) ? 1 : 0;
        ledger.tally(Ledger::Tally::calls, concat("Api", i % 10));
        ledger.add_survey("Api", "a.cu", i % 100, sort);
        // The command reads while the program writes.
        if (i % 250 == 0) {
          EXPECT_LE(ledger.conclusions().size() + ledger.counts(Ledger::Tally::calls).size(), 110);
        }
      }
    });
  }
  threads.clear();
  EXPECT_EQ(announced, 100);
  EXPECT_THAT(ledger.entries(), testing::Each(testing::Field(&Ledger::Entry::count, 40)));
}

TEST(Ledger, SaysWhatItHadNoRoomFor) {
  Ledger ledger;
  for (int line = 0; line < static_cast<int>(Ledger::most_findings) + 3; ++line) {
    ledger.record(at("a.cu", line));
  }
  EXPECT_EQ(ledger.entries().size(), Ledger::most_findings);
  EXPECT_THAT(ledger.closing_words({}), testing::HasSubstr("3 findings at sites beyond"));
}

TEST(Suppression, MatchesACallerOnlyByItsLine) {
  Finding finding = at("wrapper.cu", 3);
  finding.callers = {{"/src/main.cu", 20, "main", "app"}};
  EXPECT_TRUE(Suppression::parse("overlap@main.cu:20").covers(finding));
  EXPECT_FALSE(Suppression::parse("overlap@main.cu:21").covers(finding));
  EXPECT_FALSE(Suppression::parse("overlap@main.cu").covers(finding));
}

TEST(Suppression, MatchesWholePartsOfAPath) {
  const Finding finding = at("/home/x/src/../lib/sort.cu", 41);
  for (const char* text : {"overlap", "OVERLAP@sort.cu", "overlap@./lib/sort.cu:41"}) {
    EXPECT_TRUE(Suppression::parse(text).covers(finding)) << text;
  }
  for (const char* text :
       {"pointer", "overlap@ort.cu", "overlap@src/sort.cu", "overlap@sort.cu:4"}) {
    EXPECT_FALSE(Suppression::parse(text).covers(finding)) << text;
  }
  for (const char* text : {"", "overlap@", "overlap@a.cu:", "overlap@a.cu:0", "overlap@a.cu:4x"}) {
    EXPECT_THROW(Suppression::parse(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace cubscope
