#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <source_location>
#include <string>
#include <vector>

#include "gpu/array.hpp"
#include "gpu/cuda_error.hpp"
#include "gpu/guard_pages.hpp"
#include "gpu/guarded_buffer.hpp"
#include "reports/model/diagnosis.hpp"

namespace cubscope::misuse {

/// Gives an entry of the catalogue guarded buffers, and notes what the validators find. A CUDA
/// error is thrown, and becomes the attempt's failure. Names are string literals.
class Fixture {
 public:
  using Place = std::source_location;
  using Call = std::function<cudaError_t(void* scratch, std::size_t& bytes)>;
  using CallOnStream = std::function<cudaError_t(void* scratch, std::size_t& bytes, cudaStream_t)>;

  static constexpr std::uint8_t poison = 0xA5;

  [[nodiscard]] static Executor executor() { return Executor::device(nullptr); }

  /// Later buffers have no guard zones, and nothing mapped after their last page.
  void use_guard_pages() { uses_pages_ = true; }

  /// Filled with `poison`.
  template <class T>
  T* allocate(const char* name, std::size_t size) {
    return add(name, key_type_of<T>(), size, nullptr).template as<T>();
  }

  template <class T>
  T* upload(const char* name, const std::vector<T>& items) {
    return add(name, key_type_of<T>(), items.size(), items.data()).template as<T>();
  }

  /// Item i is `item(i)`.
  template <class T, class Item>
  T* upload(const char* name, std::size_t size, Item item) {
    std::vector<T> items(size);
    for (std::size_t i = 0; i < size; ++i) {
      items[i] = static_cast<T>(item(i));
    }
    return upload(name, items);
  }

  /// The buffer at this address, and a copy of it as it was uploaded.
  [[nodiscard]] Array array(const void* data) const { return find(data).now; }
  [[nodiscard]] Array original(const void* data) const { return find(data).original.array(); }

  /// Asks for the size of the scratch, allocates it, makes the call, and waits.
  void run(const Call& call);
  /// The same, and then times the call as a graph, of which the checker is no part.
  void run_and_time(const CallOnStream& call);
  /// Runs as a graph what `queue` puts on the stream.
  static void run_as_graph(const std::function<void(cudaStream_t)>& queue);
  static void wait() { check_cuda(cudaDeviceSynchronize(), "waiting for the GPU"); }

  void observe(Findings findings, Place place = Place::current());
  /// `keys_out` is in ascending order, and holds the uploaded keys, each with its value if any.
  void expect_sorted(const void* keys_in, const void* keys_out, const void* values_in = nullptr,
                     const void* values_out = nullptr, Place place = Place::current());
  /// The buffer starts with these items.
  template <class T>
  void expect(const T* data, const std::vector<T>& items, Place place = Place::current()) {
    expect_start(array(data), array(upload("reference", items)), place);
  }

  void remark(std::string text) { attempt_.remark = std::move(text); }
  void skip(std::string reason) { attempt_.skipped = std::move(reason); }
  [[nodiscard]] const Findings& symptoms() const { return attempt_.symptoms; }

  /// Runs one version of an entry, and then looks at all the guards.
  /// `bare` buffers have neither guards nor poison, which would hide faults from a sanitizer.
  static Attempt attempt(const std::function<void(Fixture&)>& version, bool bare);

 private:
  struct Buffer {
    Array now;
    GuardedBuffer original;
  };

  Array add(const char* name, KeyType type, std::size_t size, const void* items);
  [[nodiscard]] const Buffer& find(const void* data) const;
  void expect_start(Array output, Array reference, Place place);

  bool bare_ = false;
  bool uses_pages_ = false;
  std::vector<GuardedBuffer> between_zones_;
  std::vector<GuardPages> between_pages_;
  std::list<Buffer> buffers_;
  Attempt attempt_;
};

}  // namespace cubscope::misuse
