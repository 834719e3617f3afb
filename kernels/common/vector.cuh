#pragma once

#include "architectures.hpp"

namespace cubscope::kernels {
inline namespace CUBSCOPE_ARCHITECTURES {

/// What one 16-byte load brings.
template <class Item>
struct alignas(16) Vector {
  static constexpr unsigned size = 16 / sizeof(Item);

  Item items[size];
};

}  // namespace CUBSCOPE_ARCHITECTURES
}  // namespace cubscope::kernels
