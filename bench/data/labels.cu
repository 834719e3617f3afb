#include "bench/data/labels.hpp"

#include <algorithm>
#include <vector>

#include "core/hash.hpp"
#include "gpu/number.hpp"
#include "validators/each.cuh"

// Limits that select a given share of some keys, and a byte for each key that says where it
// belongs.

namespace cubscope {

std::uint64_t key_at_share(Executor executor, Array keys, double share) {
  const KeyType type = keys.type;
  if (share <= 0 || share >= 1 || keys.size == 0) {
    const std::uint64_t largest = is_float(type) ? infinity_bits(type) : low_bits(digits(type));
    const std::uint64_t lowest =
        is_float(type) ? largest | sign_bit(type) : ~largest & low_bits(bit_width(type));
    return share <= 0 ? lowest : largest;
  }
  constexpr std::size_t most_sampled = 16384;
  const GuardedBuffer buffer(executor, "sample", KeyType::u64, std::min(keys.size, most_sampled),
                             0);
  const Array drawn = fill_each(executor, buffer.array(), [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return keys.raw(keys.size <= most_sampled ? i : mix(i) % keys.size);
  });
  std::vector<std::uint64_t> sample = executor.read(drawn.as<std::uint64_t>(), drawn.size);
  const auto nth =
      sample.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sample.size()));
  std::ranges::nth_element(sample, nth, {},
                           [&](std::uint64_t raw) { return ordered_bits(type, raw); });
  return *nth;
}

Array label_below(Executor executor, Array labels, Array keys, std::uint64_t first_limit,
                  std::uint64_t second_limit) {
  return fill_each(executor, labels, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    const Number key = Number::at(keys, i);
    if (key < Number::of(keys.type, first_limit)) {
      return 1U;
    }
    return key < Number::of(keys.type, second_limit) ? 2U : 0U;
  });
}

Array label_heads(Executor executor, Array labels, Array keys) {
  return fill_each(executor, labels, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return i != 0 && Number::at(keys, i) == Number::at(keys, i - 1) ? 0U : 1U;
  });
}

}  // namespace cubscope
