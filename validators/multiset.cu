#include "validators/multiset.hpp"

#include <bit>
#include <cuda/atomic>
#include <cuda/std/utility>

#include "core/hash.hpp"
#include "gpu/loops.cuh"

// Compares multisets without sorting them. A sum of hashes tells whether they differ, and a hash
// table of balances tells how.

namespace cubscope {
namespace {

constexpr std::uint64_t nobody = UINT64_MAX;

struct Item {
  std::uint64_t segment;
  std::uint64_t key;
  std::uint64_t value;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::uint64_t hash() const {
    return mix(mix(segment, key) + value);
  }
  CUBSCOPE_HOST_DEVICE bool operator==(const Item& other) const {
    return segment == other.segment && key == other.key && value == other.value;
  }
};

CUBSCOPE_HOST_DEVICE Item item_at(const Multiset& items, std::size_t i) {
  const Segments::Place place = items.segments.locate(i, items.segment_length);
  return {place.segment, items.keys.raw(place.index),
          items.values.present() ? items.values.raw(place.index) : 0};
}

/// Counts each distinct item: up for `before`, down for `after`. Ids number the items of `before`
/// and then those of `after`, and a slot's owner is the lowest id that has its item.
struct BalanceTable {
  Multiset before;
  Multiset after;
  std::uint64_t* owners;
  std::int64_t* balances;
  std::size_t slots;

  [[nodiscard]] CUBSCOPE_HOST_DEVICE Item item(std::uint64_t id) const {
    return id < before.size() ? item_at(before, id) : item_at(after, id - before.size());
  }

  /// Linear probing. A slot's owner may change, but only to an id of the same item.
  CUBSCOPE_HOST_DEVICE void count(std::uint64_t id) const {
    constexpr auto relaxed = cuda::memory_order_relaxed;
    const Item mine = item(id);
    for (std::size_t probe = 0; probe < slots; ++probe) {
      const std::size_t slot = (mine.hash() + probe) & (slots - 1);
      const cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device> owner(owners[slot]);
      std::uint64_t seen = nobody;
      if (owner.compare_exchange_strong(seen, id, relaxed) || item(seen) == mine) {
        owner.fetch_min(id, relaxed);
        cuda::atomic_ref<std::int64_t, cuda::thread_scope_device>(balances[slot])
            .fetch_add(id < before.size() ? 1 : -1, relaxed);
        return;
      }
    }
  }
};

/// A number of copies, and the lowest indices of their owners.
struct Excess {
  static constexpr int kept = 3;
  std::uint64_t copies = 0;
  std::uint64_t indices[kept] = {nobody, nobody, nobody};

  CUBSCOPE_HOST_DEVICE void add(const Excess& other) {
    copies += other.copies;
    // An insertion sort that drops the largest.
    for (std::uint64_t index : other.indices) {
      for (std::uint64_t& mine : indices) {
        if (index < mine) {
          cuda::std::swap(index, mine);
        }
      }
    }
  }

  [[nodiscard]] MultisetDifference::Part to_part() const {
    MultisetDifference::Part part{copies, {}};
    for (const std::uint64_t index : indices) {
      if (index != nobody) {
        part.examples.push_back(index);
      }
    }
    return part;
  }
};

struct Imbalance {
  Excess lost;
  Excess duplicated;
  Excess foreign;

  CUBSCOPE_HOST_DEVICE void add(const Imbalance& other) {
    lost.add(other.lost);
    duplicated.add(other.duplicated);
    foreign.add(other.foreign);
  }
};

CUBSCOPE_HOST_DEVICE Imbalance imbalance_at(const BalanceTable& table, std::size_t slot) {
  const std::int64_t balance = table.balances[slot];
  const std::uint64_t owner = table.owners[slot];
  Imbalance imbalance;
  if (balance == 0) {
    return imbalance;
  }
  const bool was_there = owner < table.before.size();
  const std::size_t index = was_there
                                ? table.before.segments.locate(owner).index
                                : table.after.segments.locate(owner - table.before.size()).index;
  const Excess excess{static_cast<std::uint64_t>(balance < 0 ? -balance : balance),
                      {index, nobody, nobody}};
  if (balance > 0) {
    imbalance.lost = excess;
  } else {
    (was_there ? imbalance.duplicated : imbalance.foreign) = excess;
  }
  return imbalance;
}

}  // namespace

std::uint64_t fingerprint(Executor executor, const Multiset& items) {
  const auto hash = [=]
      CUBSCOPE_HOST_DEVICE(std::size_t i) { return WrappingSum{item_at(items, i).hash()}; };
  return fold<WrappingSum>(executor, items.size(), hash).value;
}

MultisetDifference subtract(Executor executor, const Multiset& before, const Multiset& after,
                            std::size_t max_slots) {
  const std::size_t ids = before.size() + after.size();
  const std::size_t slots_for_half_load = std::bit_ceil(2 * ids);
  const std::size_t slots = std::min(slots_for_half_load, max_slots);
  const std::size_t passes = slots_for_half_load / slots;
  const Memory owners(executor, slots * sizeof(std::uint64_t));
  const Memory balances(executor, slots * sizeof(std::int64_t));
  const BalanceTable table{before, after, owners.as<std::uint64_t>(), balances.as<std::int64_t>(),
                           slots};

  Imbalance total;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    executor.fill(table.owners, 0xFF, slots * sizeof(std::uint64_t));
    executor.fill(table.balances, 0, slots * sizeof(std::int64_t));
    for_each_index(executor, ids, [=] CUBSCOPE_HOST_DEVICE(std::size_t id) {
      // The hash's high half picks the pass and its low half the slot.
      if (((table.item(id).hash() >> 32) & (passes - 1)) == pass) {
        table.count(id);
      }
    });
    total.add(fold<Imbalance>(executor, slots, [=] CUBSCOPE_HOST_DEVICE(std::size_t slot) {
      return imbalance_at(table, slot);
    }));
  }
  return {total.lost.to_part(), total.duplicated.to_part(), total.foreign.to_part()};
}

}  // namespace cubscope
