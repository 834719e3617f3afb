#include "reports/files/read.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "reports/files/json.hpp"
#include "tests/reports/fuzz_target.hpp"

namespace cubscope {
namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(Reading, ReleasedFilesPassTheChecksAndLoseOnlyTheirSamples) {
  for (const auto& file : fs::directory_iterator(FIXTURES)) {
    if (file.is_directory()) {
      continue;
    }
    const std::string text = text_of(file.path());
    Results whole = parse_results(text, Detail::samples);
    ASSERT_EQ(to_json(whole), to_json(results_from_json(text))) << file.path();
    Results brief = parse_results(text, Detail::medians);
    for (Results* results : {&whole, &brief}) {
      for (Entry& entry : results->entries) {
        if (std::optional<Measurement>& measured = entry.measurement) {
          for (Round& round : measured->rounds) {
            round.samples.clear();
          }
        }
      }
    }
    EXPECT_EQ(to_json(brief), to_json(whole)) << file.path();
  }
}

TEST(Reading, WordsInsideStringsAreLeftAlone) {
  const std::string name = R"(NaN -Infinity \"samples\": [1, 2] [[[ {: \\)";
  const Results results = parse_results(
      R"({"benchmarks": [{"name": ")" + name + R"(", "real_time": 2, "time_unit": "ms",
          "counter": NaN, "other": -Infinity}]})",
      Detail::medians);
  EXPECT_EQ(results.entries.at(0).name, Json::parse('"' + name + '"').get<std::string>());
}

// Real files, and inputs that the fuzzer found. Those named refused-* must be refused.
TEST(Reading, TheCorpusIsPresentedOrRefused) {
  int count = 0;
  for (const auto& file : fs::directory_iterator(CORPUS)) {
    EXPECT_NE(read_and_present(text_of(file.path())),
              file.path().filename().string().starts_with("refused-"))
        << file.path();
    ++count;
  }
  EXPECT_GT(count, 3);
}

// A fuzzer that works on bytes seldom keeps the syntax while it changes a value's type.
TEST(Reading, AnyValueInAnyPlaceIsPresentedOrRefused) {
  const Json values = Json::parse(R"([null, true, 0, -1, 1e-320, 1e-9, 1e15, 1e308, -1e308,
      18446744073709551615, 2147483647, "", "0", "18446744073709551615", "<script>é|\n", [], {}, [[]]])");
  std::mt19937 random(5);
  int accepted = 0;
  int refused = 0;
  for (const char* name : {"cubscope.json", "google-benchmark.json", "nvbench.json"}) {
    const Json original = Json::parse(text_of(fs::path(CORPUS) / name));
    const Json leaves = original.flatten();
    for (const auto& leaf : leaves.items()) {
      Json changed = original;
      const Json::json_pointer place(leaf.key());
      changed[random() % 8 == 0 ? place.parent_pointer() : place] =
          values[random() % values.size()];
      SCOPED_TRACE(concat(name, ' ', leaf.key()));
      ++(read_and_present(changed.dump()) ? accepted : refused);
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace cubscope
