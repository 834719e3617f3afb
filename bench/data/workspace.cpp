#include "bench/data/workspace.hpp"

#include <string_view>

#include "bench/data/generate.hpp"
#include "core/hash.hpp"
#include "gpu/cuda_error.hpp"
#include "validators/contents.hpp"

// Allocates a configuration's buffers by role, and checks after a launch that guards and inputs are
// intact.

namespace cubscope {

Array Workspace::allocate(Role role, const char* name, KeyType type, std::size_t size) {
  const Array array =
      guard_pages_ && executor_.on_device()
          ? between_pages_.emplace_back(name, type, size, *guard_pages_).array()
          : between_zones_.emplace_back(executor_, name, type, size, guard_bytes_).array();
  buffers_.push_back({role, array});
  return array;
}

Array Workspace::custom_input(const char* name, KeyType type, std::size_t size,
                              std::function<void(Array)> fill) {
  const Array array = allocate(Role::input, name, type, size);
  fill(array);
  inputs_.push_back({array, checksum(executor_, array), std::move(fill)});
  return array;
}

Array Workspace::input(const char* name, KeyType type, std::size_t size, Distribution distribution,
                       std::size_t row_length) {
  if (const KeyList* keys = std::exchange(given_keys_, nullptr)) {
    if (keys->type != type || keys->size() != size) {
      throw Declined(concat("takes ", size, " keys of ", name_of(type), ", and the file has ",
                            keys->size(), " of ", name_of(keys->type)));
    }
    return custom_input(name, type, size, [keys, executor = executor_](Array array) {
      executor.copy(array.data, keys->bytes.data(), array.bytes());
    });
  }
  std::uint64_t seed = seed_;
  for (const char letter : std::string_view(name)) {
    seed = mix(seed, static_cast<unsigned char>(letter));
  }
  return custom_input(name, type, size, [=, executor = executor_](Array array) {
    generate(executor, array, distribution, seed, row_length);
  });
}

Array Workspace::positions(const char* name, std::size_t size, std::size_t row_length) {
  return custom_input(name, KeyType::u32, size, [=, executor = executor_](Array array) {
    generate_positions(executor, array, row_length);
  });
}

Array Workspace::output(const char* name, KeyType type, std::size_t size) {
  return allocate(Role::output, name, type, size);
}

Array Workspace::sums(const char* name, KeyType type, std::size_t size) {
  const Array array = output(name, type, size);
  return is_float(type) ? floating_sums_.emplace_back(array) : array;
}

Array Workspace::reference(const char* name, KeyType type, std::size_t size) {
  return allocate(Role::reference, name, type, size);
}

Array Workspace::spare(const char* name, Array like) {
  return allocate(Role::spare, name, like.type, like.size);
}

void Workspace::restore_before_launch(Array target, Array source) {
  restorations_.emplace_back(target, source);
}

cudaError_t* Workspace::device_status() {
  static_assert(sizeof(cudaError_t) == 4 && cudaSuccess == 0);
  const Array status = allocate(Role::status, "device_status", KeyType::u32, 1);
  executor_.fill(status.data, 0, status.bytes());
  return status.as<cudaError_t>();
}

std::optional<std::uint64_t> Workspace::checksum_of_sums() const {
  std::optional<std::uint64_t> all;
  for (const Array array : floating_sums_) {
    all = mix(all.value_or(0), checksum(executor_, array));
  }
  return all;
}

void Workspace::restore() const {
  for (const auto& [target, source] : restorations_) {
    executor_.copy(target.data, source.data, target.bytes());
  }
}

void Workspace::poison(std::uint8_t byte) const {
  for (const Role role : {Role::output, Role::spare, Role::scratch}) {
    for (const Array array : with_role(role)) {
      executor_.fill(array.data, byte, array.bytes());
    }
  }
}

void Workspace::finish_launch() const {
  executor_.synchronize();
  for (const Array status : with_role(Role::status)) {
    check_cuda(executor_.read(status.as<cudaError_t>()), "in device code");
  }
}

Findings Workspace::check_guards() const {
  Findings findings;
  for (const GuardedBuffer& buffer : between_zones_) {
    append(findings, buffer.check_guards());
  }
  return findings;
}

Findings Workspace::check_inputs() const {
  Findings findings;
  for (const Input& input : inputs_) {
    append(findings, check_unchanged(executor_, input.array, input.checksum, input.fill));
  }
  return findings;
}

std::vector<Array> Workspace::with_role(Role role) const {
  std::vector<Array> found;
  for (const Buffer& buffer : buffers_) {
    if (buffer.role == role) {
      found.push_back(buffer.array);
    }
  }
  return found;
}

std::vector<Array> Workspace::outputs() const { return with_role(Role::output); }

std::size_t Workspace::bytes_of(Role role) const {
  std::size_t bytes = 0;
  for (const Array array : with_role(role)) {
    bytes += array.bytes();
  }
  return bytes;
}

std::size_t Workspace::total_bytes() const {
  std::size_t bytes = 0;
  for (const Buffer& buffer : buffers_) {
    bytes += buffer.array.bytes();
  }
  return bytes;
}

}  // namespace cubscope
