#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/host_device.hpp"
#include "core/key_bits.hpp"
#include "core/key_type.hpp"
#include "core/text.hpp"
#include "gpu/executor.hpp"

namespace cubscope {

/// A named view of typed elements in host or device memory. It owns neither them nor its name.
struct Array {
  const char* name = "";
  KeyType type = KeyType::u8;
  void* data = nullptr;
  std::size_t size = 0;

  /// False for an optional array that was left out, such as the values of a keys-only sort.
  [[nodiscard]] CUBSCOPE_HOST_DEVICE bool present() const { return data != nullptr; }
  [[nodiscard]] std::size_t bytes() const { return size * byte_width(type); }

  template <class T>
  [[nodiscard]] CUBSCOPE_HOST_DEVICE T* as() const {
    return static_cast<T*>(data);
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::uint64_t raw(std::size_t i) const {
    switch (bit_width(type)) {
      case 8:
        return as<std::uint8_t>()[i];
      case 16:
        return as<std::uint16_t>()[i];
      case 32:
        return as<std::uint32_t>()[i];
      default:
        return as<std::uint64_t>()[i];
    }
  }

  [[nodiscard]] CUBSCOPE_HOST_DEVICE std::uint64_t ordered(std::size_t i) const {
    return ordered_bits(type, raw(i));
  }

  /// Keeps as many low bits of `bits` as the type has.
  CUBSCOPE_HOST_DEVICE void set_raw(std::size_t i, std::uint64_t bits) const {
    switch (bit_width(type)) {
      case 8:
        as<std::uint8_t>()[i] = static_cast<std::uint8_t>(bits);
        break;
      case 16:
        as<std::uint16_t>()[i] = static_cast<std::uint16_t>(bits);
        break;
      case 32:
        as<std::uint32_t>()[i] = static_cast<std::uint32_t>(bits);
        break;
      default:
        as<std::uint64_t>()[i] = bits;
    }
  }
};

/// One element's raw bits, from host code, wherever the array lives.
inline std::uint64_t fetch_raw(Executor executor, Array array, std::size_t i) {
  std::uint64_t raw = 0;
  const std::size_t width = byte_width(array.type);
  executor.copy(&raw, array.as<std::uint8_t>() + (i * width), width);
  executor.synchronize();
  return raw;
}

inline std::string fetch_text(Executor executor, Array array, std::size_t i) {
  return key_to_string(array.type, fetch_raw(executor, array, i));
}

/// "keys_out[7] = 42"
inline std::string describe_element(Executor executor, Array array, std::size_t i) {
  return concat(array.name, '[', i, "] = ", fetch_text(executor, array, i));
}

}  // namespace cubscope
