#include "reports/files/json.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace cubscope {
namespace {

using Json = nlohmann::json;

TEST(ResultJson, EveryReleasedFormatOpensWhole) {
  int opened = 0;
  for (const auto& file : std::filesystem::directory_iterator(FIXTURES)) {
    if (file.is_directory()) {
      continue;
    }
    const Json original = Json::parse(std::ifstream(file.path()));
    const Json rewritten = Json::parse(to_json(results_from_json(original.dump())));
    // A later release may add fields, but may not drop or change one.
    for (const Json& change : Json::diff(original, rewritten)) {
      ASSERT_EQ(change["op"], "add") << file.path() << ": " << change;
    }
    ++opened;
  }
  EXPECT_GT(opened, 0);
}

TEST(ResultJson, AFailureHasAReasonAndNoTime) {
  const Results results{
      .entries = {
          {"f/v/n:8/tile:4x2", "f", "v", {{"n", "8"}, {"tile", "4x2"}}, Status::invalid, "wrong"}}};
  const Json document = Json::parse(to_json(results));
  EXPECT_EQ(document["benchmarks"], Json::array());
  EXPECT_EQ(document["unmeasured"], Json::parse(R"([{"name": "f/v/n:8/tile:4x2", "family": "f",
      "variant": "v", "api": null, "params": {"n": 8, "tile": "4x2"}, "status": "invalid",
      "reason": "wrong", "known_bug": null, "reproduce": null, "shrunk": null}])"));
}

TEST(ResultJson, AnyTextSurvivesOnOneLine) {
  const Results results{.entries = {{.reason = "a \"quote\",\na \\ and a stray \xFF"}}};
  const std::string line = to_json(results, JsonLayout::one_line);
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  EXPECT_EQ(results_from_json(line).entries.at(0).reason, "a \"quote\",\na \\ and a stray \uFFFD");
}

TEST(ResultJson, RefusesAnUnknownVersion) {
  EXPECT_THAT([] { results_from_json(R"({"schema_version": 99})"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("is 99")));
}

}  // namespace
}  // namespace cubscope
