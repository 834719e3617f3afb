#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "core/bit_range.hpp"
#include "core/key_bits.hpp"

namespace cubscope {
namespace {

template <class T>
class OrderedBits : public testing::Test {};
using BuiltInKeys = testing::Types<std::uint8_t, std::int8_t, std::int16_t, std::uint32_t,
                                   std::int32_t, std::int64_t, std::uint64_t, float, double>;
TYPED_TEST_SUITE(OrderedBits, BuiltInKeys, );

TYPED_TEST(OrderedBits, AgreeWithLessThan) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const auto a = from_raw_bits<TypeParam>(random());
    const auto b = from_raw_bits<TypeParam>(random());
    if (!std::isunordered(a, b)) {
      ASSERT_EQ(a < b, ordered_bits(a) < ordered_bits(b)) << +a << " and " << +b;
    }
  }
}

TEST(FloatKeys, ZerosTieAndNansLieBeyondInfinity) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(ordered_bits(-0.0F), ordered_bits(0.0F));
  EXPECT_GT(ordered_bits(nan), ordered_bits(infinity));
  EXPECT_LT(ordered_bits(-nan), ordered_bits(-infinity));
}

TEST(FloatKeys, AreNanOnlyBeyondInfinity) {
  EXPECT_TRUE(is_nan(KeyType::f16, 0x7C01));
  EXPECT_TRUE(is_nan(KeyType::f16, 0xFC01));
  EXPECT_FALSE(is_nan(KeyType::f16, 0xFC00));
  EXPECT_FALSE(is_nan(KeyType::bf16, 0x7C01));
  EXPECT_FALSE(is_nan(KeyType::i16, 0x7FFF));
}

TEST(FloatKeys, DecodeToTheirValues) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 10'000; ++trial) {
    const auto key = from_raw_bits<float>(random());
    if (!std::isnan(key)) {
      ASSERT_EQ(float_value(KeyType::f32, raw_bits(key)), key);
    }
  }
  EXPECT_EQ(float_value(KeyType::f16, 0x7BFF), 65504);
  EXPECT_EQ(float_value(KeyType::f16, 0x0001), std::ldexp(1, -24));
  EXPECT_EQ(float_value(KeyType::bf16, 0xC020), -2.5);
  EXPECT_TRUE(std::isnan(float_value(KeyType::f16, 0x7E00)));
}

TEST(KeyText, IsWhatAPersonWouldWrite) {
  EXPECT_EQ(key_to_string(KeyType::u8, 200), "200");
  EXPECT_EQ(key_to_string(KeyType::i8, 0x80), "-128");
  EXPECT_EQ(key_to_string(KeyType::i64, ~std::uint64_t{0}), "-1");
  EXPECT_EQ(key_to_string(KeyType::f32, raw_bits(-1.5F)), "-1.5");
}

TEST(TightRange, HoldsExactlyTheVaryingBits) {
  EXPECT_EQ(to_string(tight_range(0)), "[0, 0)");
  EXPECT_EQ(to_string(tight_range(0b11111)), "[0, 5)");
  EXPECT_EQ(to_string(tight_range(0b1010000)), "[4, 7)");
  EXPECT_EQ(to_string(tight_range(std::uint64_t{1} << 63)), "[63, 64)");
}

}  // namespace
}  // namespace cubscope
