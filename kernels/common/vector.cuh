#pragma once

namespace cubscope::kernels {

/// What one 16-byte load brings.
template <class Item>
struct alignas(16) Vector {
  static constexpr unsigned size = 16 / sizeof(Item);

  Item items[size];
};

}  // namespace cubscope::kernels
