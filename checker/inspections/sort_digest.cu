#include "checker/inspections/sort_digest.hpp"
#include "core/hash.hpp"
#include "gpu/loops.cuh"

namespace cubscope {
namespace {

/// The widths are compiled in, since choosing one for each load would take longer than the load.
template <class Key, class Value>
struct DigestOfItem {
  const Key* keys;
  const Value* values;
  Segments segments;
  Key sorted_bits;
  Key reversal;
  Key zero;         ///< The ordered bits of 0: the sign, unless the type has none.
  Key is_floating;  ///< All bits or none.

  /// `ordered_bits`, without a choice of type for each key.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE Key ordered(Key raw) const {
    const auto of_float = static_cast<Key>(raw > zero ? ~raw : raw | zero);
    return static_cast<Key>((of_float & is_floating) | ((raw ^ zero) & ~is_floating));
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE static std::uint64_t hash(Key key, Value value,
                                                               std::uint64_t salt) {
    if constexpr (sizeof(Key) + sizeof(Value) <= sizeof(salt)) {
      return mix(((std::uint64_t{key} << (8 * sizeof(Value))) | value) + salt);
    } else {
      return mix(key + salt, value);
    }
  }

  CUBSCOPE_HOST_DEVICE SortDigest operator()(std::size_t item) const {
    const Segments::Place place = segments.locate(item);
    const std::size_t i = place.index;
    const std::size_t before = place.offset != 0 ? i - 1 : i;
    const Key key = keys[i];
    const Key key_before = keys[before];
    const Value value = values != nullptr ? values[i] : 0;
    const Value value_before = values != nullptr ? values[before] : 0;

    // What the sort orders by, turned over if it descends.
    const Key rank = (ordered(key) ^ reversal) & sorted_bits;
    const Key rank_before = (ordered(key_before) ^ reversal) & sorted_bits;
    unsigned flaws = rank_before > rank ? SortDigest::keys_fall : 0U;
    flaws |= ordered(key) == zero ? SortDigest::has_zero : 0U;
    if (value_before > value) {
      flaws |= SortDigest::values_fall;
      flaws |= rank_before == rank ? SortDigest::values_of_ties_fall : 0U;
    }
    if (rank_before == rank && value_before != value) {
      flaws |= SortDigest::ties_differ;
    } else if (rank_before == rank && key_before != key) {
      flaws |= SortDigest::ties_differ_in_keys_alone;
    }
    // An item that moves to another segment changes the fingerprint.
    const std::uint64_t salt = segments.listed() ? mix(place.segment) : 0;
    return {hash(key, value, salt), static_cast<Key>(ordered(key) ^ ordered(key_before)), flaws};
  }
};

template <class Use>
SortDigest with_word_of(KeyType type, Use use) {
  switch (bit_width(type)) {
    case 8:
      return use(std::uint8_t{});
    case 16:
      return use(std::uint16_t{});
    case 32:
      return use(std::uint32_t{});
    default:
      return use(std::uint64_t{});
  }
}

}  // namespace

SortDigest digest_sort(Executor executor, Array keys, Array values, Ordering ordering) {
  return with_word_of(keys.type, [&](auto key) {
    return with_word_of(values.type, [&](auto value) {
      using Key = decltype(key);
      using Value = decltype(value);
      const DigestOfItem<Key, Value> of_item{keys.as<Key>(),
                                             values.as<Value>(),
                                             ordering.segments,
                                             static_cast<Key>(ordering.bits.mask()),
                                             static_cast<Key>(ordering.descending ? -1 : 0),
                                             static_cast<Key>(ordered_bits(keys.type, 0)),
                                             static_cast<Key>(is_float(keys.type) ? -1 : 0)};
      return fold<SortDigest>(executor, ordering.segments.items_in(keys.size), of_item);
    });
  });
}

}  // namespace cubscope
