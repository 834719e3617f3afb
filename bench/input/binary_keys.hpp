#pragma once

#include <cstddef>
#include <istream>
#include <vector>

#include "bench/data/key_list.hpp"

namespace cubscope {

struct BinaryLayout {
  KeyType type = KeyType::u32;
  std::vector<std::size_t> shape;
  bool big_endian = false;
  bool first_index_fastest = false;  ///< As in Fortran.
};

/// Takes little memory but the result's. The last dimension above 1 is a row's length. Throws
/// `UsageError` if there is no key, or one is not exactly a `wanted`.
KeyList read_binary_keys(std::istream& file, const BinaryLayout& layout, KeyType wanted);

}  // namespace cubscope
