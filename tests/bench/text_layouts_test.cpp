// Known keys, written in many layouts, come back exactly or not at all.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "bench/input/text_keys.hpp"
#include "core/usage_error.hpp"
#include "gpu/number.hpp"

namespace cubscope {
namespace {

struct Sample {
  std::vector<int> keys;
  std::vector<std::string> lines;
  std::set<std::size_t> lines_with_keys;
  std::optional<std::string> column;
  bool is_spoilt = false;  ///< One key is not written as a number, so only a refusal is right.

  void add(const std::string& line, bool has_keys = false) {
    lines.push_back(line);
    if (has_keys) {
      lines_with_keys.insert(lines.size());
    }
  }
};

class Writer {
 public:
  Sample next() {
    Sample sample;
    sample.keys.resize(2 + (random_() % 5));
    std::ranges::generate(sample.keys, [&] {
      return static_cast<int>(random_() % (one_in(2) ? 20 : 5000)) - (one_in(4) ? 10 : 0);
    });
    std::vector<std::string> values(sample.keys.size());
    std::ranges::transform(sample.keys, values.begin(), [](int key) { return concat(key); });
    if (one_in(4)) {
      sample.is_spoilt = true;
      values[one_in(2) ? 0 : random_() % values.size()] =
          pick({"n/a", "NA", "\"\"", "$1200", "<5", "\u22125", "12x", "5%", "?", "1_000", "#N/A"});
    }
    one_in(4) ? write_list(sample, values) : write_table(sample, values);
    return sample;
  }

  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }

  void write_list(Sample& sample, const std::vector<std::string>& values) {
    const bool is_c = one_in(2);
    if (is_c && one_in(2)) {
      sample.add(
          pick({"#include <cstdint>", "constexpr int n = 4;", "/* 2 of them */", "int m[2];"}));
    }
    std::string line =
        is_c ? pick({"int k[] = {", "std::vector<int> k{"}) : pick({"[", "keys = [", "array(["});
    for (const std::string& value : values) {
      line += value + (&value == &values.back() ? "" : ", ");
      if (one_in(3) && &value != &values.back()) {
        sample.add(std::exchange(line, "  "), true);
      }
    }
    sample.add(line + (is_c ? "};" : "]"), true);
  }

  void write_table(Sample& sample, const std::vector<std::string>& values) {
    const std::string separator = pick({",", ";", "\t", " ", ", "});
    const bool has_name = one_in(2);
    const bool has_note = one_in(2);
    const bool has_id = one_in(4);
    const auto row = [&](const std::string& id, const std::string& name, const std::string& key,
                         const std::string& note) {
      return concat(has_id ? id + separator : "", has_name ? name + separator : "", key,
                    has_note ? separator + note : "");
    };
    if (one_in(3)) {
      sample.add(
          pick({"Orders", "Keys of run 42", "2026-01-05", "Export, final", "# saved today"}));
    }
    if (!one_in(3)) {
      sample.add(row("id", "name", "key", "note"));
      sample.column = one_in(2) ? std::optional("KEY") : std::nullopt;
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (one_in(8)) {
        sample.add(pick({"", "  "}));
      }
      sample.add(row(concat(i + 1), pick({"Anna", "\"Lee, B\"", "x7"}),
                     one_in(8) && !sample.is_spoilt ? '"' + values[i] + '"' : values[i],
                     pick({"ok", "", "late"})),
                 true);
    }
  }

  std::mt19937 random_{21};
};

TEST(TextLayouts, GiveTheirKeysOrARefusalAndAccountForEveryLine) {
  Writer writer;
  int sound = 0;
  int read = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const Sample sample = writer.next();
    const std::string line_end = writer.pick({"\n", "\r\n"});
    std::string text;
    std::vector<std::size_t> other_lines;
    for (std::size_t number = 1; const std::string& line : sample.lines) {
      text += line + line_end;
      if (!sample.lines_with_keys.contains(number) &&
          line.find_first_not_of(' ') != std::string::npos) {
        other_lines.push_back(number);
      }
      ++number;
    }
    sound += sample.is_spoilt ? 0 : 1;
    try {
      const KeyFile file = keys_from_text(text, {.column = sample.column});
      ASSERT_FALSE(sample.is_spoilt) << text;
      std::vector<int> keys(file.keys.size());
      for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = static_cast<int>(Number::at(file.keys.array(), i).approximate());
      }
      ASSERT_EQ(keys, sample.keys) << text;
      std::vector<std::size_t> skipped(file.skipped.size());
      std::ranges::transform(file.skipped, skipped.begin(), &SkippedLine::line);
      ASSERT_EQ(skipped, other_lines) << text;
      ++read;
    } catch (const UsageError& error) {
      ASSERT_STRNE(error.what(), "");
    }
  }
  EXPECT_GT(read, 0.7 * sound) << "refusing is no way to pass";
}

}  // namespace
}  // namespace cubscope
