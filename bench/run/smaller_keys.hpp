#pragma once

#include <functional>

#include "bench/data/key_list.hpp"

namespace cubscope {

/// Drops rows, and then the same places from each row, for as long as `still_fails`. It keeps the
/// order and at least one key, and asks at most a few thousand times.
KeyList find_smaller_keys(KeyList keys, const std::function<bool(const KeyList&)>& still_fails);

}  // namespace cubscope
