#include "gpu/guarded_buffer.hpp"

#include <cstdint>

#include "core/hash.hpp"
#include "gpu/loops.cuh"

namespace cubscope {
namespace {

/// Depends on the address, so that a copy that runs from one buffer's guard into another's shows.
/// Never 0x00 or 0xFF, the commonest stray bytes.
CUBSCOPE_HOST_DEVICE std::uint8_t guard_byte(const std::uint8_t* address) {
  return static_cast<std::uint8_t>(1 + (mix(reinterpret_cast<std::uintptr_t>(address)) % 254));
}

void lay_guard(Executor executor, std::uint8_t* zone, std::size_t bytes) {
  for_each_index(executor, bytes,
                 [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { zone[i] = guard_byte(zone + i); });
}

/// The zone starts `offset` bytes from the array's start.
Findings check_guard(Executor executor, Array array, std::ptrdiff_t offset, std::size_t bytes) {
  const std::uint8_t* zone = array.as<std::uint8_t>() + offset;
  const Hits damage = find_all(executor, bytes, [=] CUBSCOPE_HOST_DEVICE(std::size_t i) {
    return zone[i] != guard_byte(zone + i);
  });
  if (!damage.any()) {
    return {};
  }
  const auto width = static_cast<std::ptrdiff_t>(byte_width(array.type));
  const std::ptrdiff_t first = offset + static_cast<std::ptrdiff_t>(damage.first);
  const std::ptrdiff_t last = offset + static_cast<std::ptrdiff_t>(damage.last);
  const std::ptrdiff_t first_index = (first < 0 ? first - width + 1 : first) / width;
  return {make_finding(
      Rule::out_of_bounds,
      concat(array.name, " (", array.size, " items) was written ",
             offset < 0 ? "before its start" : "past its end", ", from index ", first_index, ": ",
             damage.count, " bytes changed at byte offsets ", first, " to ", last, '.'),
      concat("keep indices into ", array.name, " within [0, ", array.size,
             "), or allocate what the call needs."))};
}

}  // namespace

GuardedBuffer::GuardedBuffer(Executor executor, const char* name, KeyType type, std::size_t size,
                             std::size_t guard_bytes)
    : executor_(executor),
      guard_bytes_(guard_bytes),
      memory_(executor, (size * byte_width(type)) + (2 * guard_bytes)),
      array_{name, type, memory_.as() + guard_bytes, size} {
  lay_guard(executor, memory_.as(), guard_bytes);
  lay_guard(executor, array_.as<std::uint8_t>() + array_.bytes(), guard_bytes);
}

Findings GuardedBuffer::check_guards() const {
  Findings findings =
      check_guard(executor_, array_, -static_cast<std::ptrdiff_t>(guard_bytes_), guard_bytes_);
  append(findings,
         check_guard(executor_, array_, static_cast<std::ptrdiff_t>(array_.bytes()), guard_bytes_));
  return findings;
}

}  // namespace cubscope
