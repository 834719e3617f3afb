#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "gpu/array.hpp"

namespace cubscope {

/// An array on the current GPU with nothing mapped for 64 GiB on either side. A stray read or a
/// far write faults, which guard zones would miss. Memory is mapped in pages of 2 MiB, so only one
/// end of the array can meet the unmapped part exactly.
class GuardPages {
 public:
  enum class Exact : std::uint8_t { start, end };

  /// `name` outlives the buffer.
  GuardPages(const char* name, KeyType type, std::size_t size, Exact exact = Exact::end);

  [[nodiscard]] Array array() const { return array_; }

 private:
  // Released in the opposite order.
  std::shared_ptr<void> addresses_;
  std::shared_ptr<void> memory_;
  std::shared_ptr<void> mapping_;
  Array array_;
};

template <>
struct EnumNames<GuardPages::Exact> {
  static constexpr std::array values{"start", "end"};
};

}  // namespace cubscope
