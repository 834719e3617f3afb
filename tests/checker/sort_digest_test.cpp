#include "checker/inspections/sort_digest.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "tests/support/on_both.hpp"
#include "validators/bit_coverage.hpp"
#include "validators/permutation.hpp"

namespace cubscope {
namespace {

using Raw = std::vector<std::uint64_t>;

class Digests : public OnBoth {
 protected:
  Array pick(KeyType type, const Raw& items, const Raw& order) {
    std::vector<std::uint8_t> bytes(order.size() * byte_width(type));
    for (std::size_t i = 0; i < order.size(); ++i) {
      std::memcpy(&bytes[i * byte_width(type)], &items[order[i]], byte_width(type));
    }
    return {"", type, upload("", bytes).data, order.size()};
  }
};
CUBSCOPE_ON_BOTH(Digests);

TEST_P(Digests, PassExactlyWhatTheValidatorsPass) {
  constexpr std::size_t n = 12;
  constexpr std::array value_types{KeyType::u8, KeyType::u16, KeyType::u32, KeyType::u64};
  Raw positions(n);
  std::iota(positions.begin(), positions.end(), 0);
  std::mt19937_64 random(1);
  std::array<int, 2> outcomes{};
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const auto type = static_cast<KeyType>(trial % EnumNames<KeyType>::values.size());
    const KeyType value_type = value_types.at(random() % value_types.size());
    const Ordering ordering{random() % 2 == 0, {static_cast<int>(random() % 2), bit_width(type)}};
    Raw keys(n);
    std::ranges::generate(keys, [&] { return random() & (sign_bit(type) | 3); });
    Raw order = positions;
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
      const std::uint64_t bits = ordered_bits(type, keys[i]);
      return (ordering.descending ? ~bits : bits) & ordering.bits.mask();
    });
    const std::size_t spoilt = random() % (n - 1);
    if (const std::uint64_t fault = random() % 3; fault == 1) {
      std::swap(order[spoilt], order[spoilt + 1]);
    } else if (fault == 2) {
      order[spoilt] = order[spoilt + 1];
    }

    const Multiset in{pick(type, keys, positions), pick(value_type, positions, positions)};
    const Multiset out{pick(type, keys, order), pick(value_type, positions, order)};
    const bool right = check_permutation(executor(), in, out).empty() &&
                       check_order(executor(), out.keys, ordering).empty() &&
                       check_stability(executor(), out.keys, out.values, ordering).empty();
    const SortDigest before = digest_sort(executor(), in.keys, in.values, ordering);
    const SortDigest after = digest_sort(executor(), out.keys, out.values, ordering);
    ASSERT_EQ(after.is_sort_of(before, true), right) << "trial " << trial;
    ASSERT_EQ(before.varying_bits, survey_keys(executor(), in.keys, {}).varying)
        << "trial " << trial;
    ++outcomes.at(right ? 1 : 0);
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(100)));
}

}  // namespace
}  // namespace cubscope
