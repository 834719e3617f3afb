#include <cub/device/device_reduce.cuh>

#include "checker/catalogue/entry.hpp"

namespace cubscope::misuse::bad_pointer {
namespace {

constexpr int n = 1 << 20;

void find_largest(Fixture& fixture,
                  const std::function<const int*(const std::vector<int>&)>& place) {
  auto* largest = fixture.allocate<int>("largest", 1);
  const std::vector<int> sevens(n, 7);
  fixture.run([&](void* scratch, std::size_t& bytes) {
    // After the scratch, which could otherwise take the address of freed items.
    const int* items = scratch != nullptr ? place(sevens) : nullptr;
    return cub::DeviceReduce::Max(scratch, bytes, items, largest, n);
  });
  fixture.expect(largest, {7});
}

void from_device(Fixture& fixture) {
  find_largest(fixture,
               [&](const std::vector<int>& items) { return fixture.upload("items", items); });
}

void from_host(Fixture& fixture) {
  find_largest(fixture, [](const std::vector<int>& items) { return items.data(); });
}

void from_freed(Fixture& fixture) {
  find_largest(fixture, [](const std::vector<int>& items) {
    const Memory memory(Fixture::executor(), n * sizeof(int));
    Fixture::executor().copy(memory.as(), items.data(), n * sizeof(int));
    return memory.as<int>();
  });
}

void from_other_device(Fixture& fixture) {
  int devices = 0;
  check_cuda(cudaGetDeviceCount(&devices), "counting GPUs");
  if (devices < 2) {
    return fixture.skip("it needs two GPUs");
  }
  check_cuda(cudaSetDevice(1), "selecting the other GPU");
  const Memory elsewhere(Fixture::executor(), n * sizeof(int));
  check_cuda(cudaSetDevice(0), "selecting the first GPU");
  find_largest(fixture, [&](const std::vector<int>& items) {
    Fixture::executor().copy(elsewhere.as(), items.data(), n * sizeof(int));
    return elsewhere.as<int>();
  });
}

constexpr const char* symptom =
    "The call returns success, and a later one reports an illegal address.";

const Entry host({
    .name = "host-pointer",
    .rule = Rule::pointer,
    .symptom = symptom,
    .cause = "The input is an ordinary host array.",
    .fix = "Copy it to device memory, or allocate it as managed or pinned memory.",
    .wrong = from_host,
    .fixed = from_device,
});

const Entry freed({
    .name = "freed-pointer",
    .rule = Rule::pointer,
    .symptom = symptom,
    .cause = "The input's owner went out of scope before the call.",
    .fix = "Keep the buffer until the stream has finished the call.",
    .wrong = from_freed,
    .fixed = from_device,
});

const Entry other({
    .name = "other-device",
    .rule = Rule::pointer,
    .symptom = symptom,
    .cause = "The input is on another GPU than the current one, without peer access.",
    .fix = "Call cudaSetDevice first, copy the data over, or enable peer access.",
    .wrong = from_other_device,
    .fixed = from_device,
});

}  // namespace
}  // namespace cubscope::misuse::bad_pointer
