#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

// A scenario is a small user's program. It prints the findings that it expects, and
// test_scenarios.py compares those with what `cubscope check` reports. With SCENARIO_OUTPUTS set,
// it writes its buffers to that file, to be compared with those of a build without the checker.

namespace scenario {

bool add(const char* name, void (*body)());

/// These throw if the status is an error, or the condition false.
void check(cudaError_t status);
void require(bool condition, const char* what);

/// `findings` is like "error overlap: d_out is d_in | note surprise: NaN".
void expect(const char* findings, const char* file = __builtin_FILE(), int line = __builtin_LINE());
/// The next call must be among those that were checked, and whose result was validated.
void expect_validated();
/// At level data, the summary must give this reason for not checking something.
void expect_reason(const char* reason);
/// The check must exit 2, and say so.
void expect_no_verdict(const char* cause);

/// Scratch, addresses and the scans of floats differ from run to run.
enum class Use : std::uint8_t { output, managed_output, varying };

/// Zeroed memory that lives as long as the scenario.
void* allocate(std::size_t bytes, Use use = Use::output);
cudaStream_t make_stream(unsigned flags = cudaStreamNonBlocking);
cudaEvent_t make_event();
/// Releases all of those first.
void reset_device();

template <class T>
T* space(std::size_t size) {
  return static_cast<T*>(
      allocate(size * sizeof(T), std::is_pointer_v<T> ? Use::varying : Use::output));
}

template <class T>
T* varying(std::size_t size) {
  return static_cast<T*>(allocate(size * sizeof(T), Use::varying));
}

template <class T>
T* managed(std::size_t size) {
  return static_cast<T*>(allocate(size * sizeof(T), Use::managed_output));
}

template <class T>
T* upload(const std::vector<T>& items) {
  T* data = space<T>(items.size());
  check(cudaMemcpy(static_cast<void*>(data), static_cast<const void*>(items.data()),
                   items.size() * sizeof(T), cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());
  return data;
}

template <class T, class Item>
T* generate(std::size_t size, Item item) {
  std::vector<T> items(size);
  for (std::size_t i = 0; i < size; ++i) {
    items[i] = static_cast<T>(item(i));
  }
  return upload(items);
}

template <class T>
T read(const T* item) {
  T value{};
  check(cudaMemcpy(static_cast<void*>(&value), static_cast<const void*>(item), sizeof(T),
                   cudaMemcpyDeviceToHost));
  return value;
}

/// Several tiles of any primitive, and a partial one.
constexpr int n = 100'003;

inline std::uint32_t noise(std::size_t i) {
  const std::uint64_t mixed = (i + 1) * 0x9E3779B97F4A7C15ULL;
  return static_cast<std::uint32_t>(((mixed ^ (mixed >> 29)) * 0xBF58476D1CE4E5B9ULL) >> 32);
}

template <class T = int>
T* random_below(std::uint32_t limit, std::size_t size = n) {
  return generate<T>(size, [=](std::size_t i) { return noise(i) % limit; });
}

inline int* positions(std::size_t size = n) {
  return generate<int>(size, [](std::size_t i) { return i; });
}

/// Sorted keys in runs of 1 to a few hundred.
int* runs();

/// `segments + 1` offsets over `n` items, with segments that are empty, short and long.
constexpr int segments = 300;
int* uneven_offsets();

using Call = std::function<cudaError_t(void* scratch, std::size_t& bytes)>;

struct Scratch {
  explicit Scratch(const Call& call);

  std::size_t bytes = 0;
  void* data = nullptr;
};

/// Asks for the size, and makes the call.
cudaError_t run(const Call& call);

void run_as_graph(const std::function<void(cudaStream_t)>& queue);

}  // namespace scenario

// Some scenarios make deprecated calls, which users' programs do too, and an older CUB leaves some
// functors unused.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifdef __NVCC__
#pragma nv_diag_suppress 177, 1215, 1444
#endif

#define SCENARIO(name)                                       \
  void name();                                               \
  const bool name##_is_added = ::scenario::add(#name, name); \
  void name()

#define BOUND(function, ...) \
  [&](void* scratch_, std::size_t& bytes_) { return function(scratch_, bytes_, __VA_ARGS__); }

#define LEGAL(...) ::scenario::check(::scenario::run(BOUND(__VA_ARGS__)))
#define VALIDATED(...) (::scenario::expect_validated(), LEGAL(__VA_ARGS__))
#define FINDS(findings, ...) (::scenario::expect(findings), ::scenario::run(BOUND(__VA_ARGS__)))

// For calls that take no scratch.
#define FINDS_ALONE(findings, function, ...) (::scenario::expect(findings), function(__VA_ARGS__))

#define LEGAL_WITH(scratch, function, ...) \
  ::scenario::check(function((scratch).data, (scratch).bytes, __VA_ARGS__))
#define FINDS_WITH(scratch, findings, function, ...) \
  (::scenario::expect(findings), function((scratch).data, (scratch).bytes, __VA_ARGS__))
