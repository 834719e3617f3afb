#include "bench/input/binary_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <new>
#include <numeric>

#include "bench/input/key_text.hpp"
#include "core/usage_error.hpp"

// Reads an array of binary keys in either byte order and index order, for raw files and NumPy's
// alike.

namespace cubscope {
namespace {

void read_into(std::istream& file, Array array) {
  file.read(array.as<char>(), static_cast<std::streamsize>(array.bytes()));
}

std::size_t index_by_rows(std::size_t stored_at, const BinaryLayout& layout) {
  if (!layout.first_index_fastest) {
    return stored_at;
  }
  std::size_t index = 0;
  for (const std::size_t extent : layout.shape) {
    index = (index * extent) + (stored_at % extent);
    stored_at /= extent;
  }
  return index;
}

void put_key(Array keys, std::size_t index, KeyType stored_type, std::uint64_t raw) {
  const std::optional<std::uint64_t> key =
      stored_type == keys.type ? raw : exact_key(Number::of(stored_type, raw), keys.type);
  if (!key) {
    throw UsageError(fmt::format("index {}: the {} {} does not fit {} exactly", index,
                                 name_of(stored_type), key_to_string(stored_type, raw),
                                 name_of(keys.type)));
  }
  keys.set_raw(index, *key);
}

void convert(std::istream& file, const BinaryLayout& layout, Array keys) {
  const KeyList buffer(layout.type, 1 << 16);
  Array chunk = buffer.array();
  for (std::size_t done = 0; done < keys.size; done += chunk.size) {
    chunk.size = std::min(chunk.size, keys.size - done);
    read_into(file, chunk);
    for (std::size_t i = 0; i < chunk.size; ++i) {
      const std::uint64_t raw =
          layout.big_endian ? __builtin_bswap64(chunk.raw(i)) >> (64 - bit_width(chunk.type))
                            : chunk.raw(i);
      put_key(keys, index_by_rows(done + i, layout), chunk.type, raw);
    }
  }
}

}  // namespace

KeyList read_binary_keys(std::istream& file, const BinaryLayout& layout, KeyType wanted) {
  const std::vector<std::size_t>& shape = layout.shape;
  const std::size_t count =
      std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  if (count == 0) {
    throw UsageError("it has no keys");
  }
  if (count > Executor::host().available_bytes() / byte_width(wanted)) {
    throw std::bad_alloc();
  }
  KeyList keys(wanted, count);
  for (const std::size_t extent : shape) {
    keys.rows = extent > 1 ? count / extent : keys.rows;
  }
  if (layout.type == wanted && !layout.big_endian && !layout.first_index_fastest) {
    read_into(file, keys.array());
  } else {
    convert(file, layout, keys.array());
  }
  return keys;
}

}  // namespace cubscope
