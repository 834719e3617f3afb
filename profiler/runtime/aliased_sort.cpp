#include "profiler/runtime/aliased_sort.hpp"

#include <algorithm>

namespace cubscope {
namespace {

/// All but the two inputs, which are only read.
constexpr auto pairs_of_buffers =
    std::to_array<std::pair<std::size_t, std::size_t>>({{0, 1}, {2, 3}, {0, 3}, {2, 1}, {1, 3}});

Array buffer_of(const AliasedSort& sort, const OperandTypes& types, std::size_t index) {
  constexpr std::array names{"d_keys_in", "d_keys_out", "d_values_in", "d_values_out"};
  // An element of an unknown type has a byte at least.
  const std::size_t key_bytes = types.key ? byte_width(*types.key) : 1;
  const std::size_t value_bytes =
      types.value_name.front() == 0 ? 0 : std::max(types.value.bytes, 1U);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is compared, never read.
  return {names.at(index), KeyType::u8, reinterpret_cast<void*>(sort.addresses.at(index)),
          sort.count * (index < 2 ? key_bytes : value_bytes)};
}

}  // namespace

std::vector<std::pair<Array, Array>> AliasedSort::overlaps(const OperandTypes& types) const {
  std::vector<std::pair<Array, Array>> found;
  for (const auto& [i, j] : pairs_of_buffers) {
    const Array first = buffer_of(*this, types, i);
    const Array second = buffer_of(*this, types, j);
    if (std::max(addresses.at(i), addresses.at(j)) <
        std::min(addresses.at(i) + first.size, addresses.at(j) + second.size)) {
      found.emplace_back(first, second);
    }
  }
  return found;
}

}  // namespace cubscope
