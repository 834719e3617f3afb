#include "bench/input/key_text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "bench/input/text_keys.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

TEST(KeyText, EveryKeyReadsBackAsItPrints) {
  std::mt19937_64 random(7);
  for (std::size_t trial = 0; trial < 24'000; ++trial) {
    const auto type = static_cast<KeyType>(trial % EnumNames<KeyType>::values.size());
    const std::uint64_t key = random() & low_bits(bit_width(type));
    const Number number = Number::of(type, key);
    if (!number.is_nan()) {
      ASSERT_EQ(parse_key(key_to_string(type, key), type), key) << key_to_string(type, key);
      ASSERT_EQ(exact_key(number, type), key);
    }
  }
}

TEST(KeyText, AnExactKeyLosesNothing) {
  EXPECT_EQ(exact_key(Number::of_whole(-128), KeyType::i8), 0x80U);
  EXPECT_EQ(exact_key(Number::of_whole(-129), KeyType::i8), std::nullopt);
  EXPECT_EQ(exact_key(Number::of_whole((Whole{1} << 53) + 1), KeyType::f64), std::nullopt);
  EXPECT_EQ(exact_key(Number::of_real(0x1p64), KeyType::u64), std::nullopt);
  EXPECT_EQ(exact_key(Number::of_real(0.1), KeyType::f32), std::nullopt);
  EXPECT_EQ(exact_key(Number::of_real(NAN), KeyType::u8), std::nullopt);
  EXPECT_EQ(exact_key(Number::of_real(-NAN), KeyType::f16), 0xFE00U);
}

TEST(KeyText, AnyTextGivesKeysOrARefusal) {
  const std::array pieces{"1",
                          "0",
                          "-",
                          "25",
                          ".",
                          "e",
                          "e999999999999999999999",
                          ",",
                          ";",
                          "\t",
                          " ",
                          "\"",
                          "\n",
                          "\n",
                          "\r\n",
                          "# ",
                          "key",
                          "nan",
                          "0x",
                          "[",
                          "]",
                          "{",
                          "}",
                          "=",
                          "/*",
                          "//",
                          "\xEF\xBB\xBF",
                          "\xFF"};
  std::mt19937 random(8);
  int read = 0;
  constexpr int trials = 5000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text;
    for (auto length = random() % 12; length != 0; --length) {
      text += pieces.at(random() % pieces.size());
    }
    const std::array<std::optional<std::string>, 4> columns{std::nullopt, "key", "2", "all"};
    try {
      ASSERT_NE(keys_from_text(text, {.column = columns.at(random() % 4)}).keys.size(), 0U) << text;
      ++read;
    } catch (const UsageError& error) {
      ASSERT_STRNE(error.what(), "");
    }
  }
  EXPECT_THAT(read, testing::AllOf(testing::Gt(100), testing::Lt(trials)));
}

}  // namespace
}  // namespace cubscope
