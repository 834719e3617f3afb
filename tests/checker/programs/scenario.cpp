#include "scenario.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

namespace scenario {
namespace {

std::map<std::string, void (*)()>& bodies() {
  static std::map<std::string, void (*)()> added;
  return added;
}

std::mutex resources_mutex;
// Not released at exit, which a child of a fork may call.
auto& resources = *new std::vector<std::shared_ptr<void>>;
std::vector<std::pair<const void*, std::size_t>> outputs;

template <class Handle, class Release>
Handle keep(Handle handle, Release release) {
  const std::scoped_lock lock(resources_mutex);
  resources.emplace_back(handle, release);
  return handle;
}

void save_outputs(const char* path) {
  // After a mistake, the GPU may have faulted.
  if (cudaDeviceSynchronize() != cudaSuccess) {
    return;
  }
  std::vector<std::string> contents;
  for (const auto& [data, bytes] : outputs) {
    check(cudaMemcpy(contents.emplace_back(bytes, 0).data(), data, bytes, cudaMemcpyDefault));
  }
  // Threads allocate in any order.
  std::sort(contents.begin(), contents.end());
  std::ofstream file(path, std::ios::binary);
  for (const std::string& content : contents) {
    file << content;
  }
}

}  // namespace

bool add(const char* name, void (*body)()) { return bodies().emplace(name, body).second; }

void require(bool condition, const char* what) {
  if (!condition) {
    throw std::runtime_error(what);
  }
}

void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorName(status)); }

void expect(const char* findings, const char* file, int line) {
  std::printf("expect\t%s\t%d\t%s\n", file, line, findings);
  std::fflush(stdout);
}

void expect_validated() { std::puts("validated"); }

void expect_reason(const char* reason) { std::printf("reason\t%s\n", reason); }

void expect_no_verdict(const char* cause) { std::printf("no verdict\t%s\n", cause); }

void* allocate(std::size_t bytes, Use use) {
  void* data = nullptr;
  check(use == Use::managed_output ? cudaMallocManaged(&data, bytes)
                                   : cudaMalloc(&data, std::max<std::size_t>(bytes, 1)));
  keep(data, cudaFree);
  if (use != Use::varying) {
    const std::scoped_lock lock(resources_mutex);
    outputs.emplace_back(data, bytes);
  }
  check(cudaMemset(data, 0, bytes));
  check(cudaStreamSynchronize(nullptr));
  return data;
}

cudaStream_t make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return keep(stream, cudaStreamDestroy);
}

cudaEvent_t make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return keep(event, cudaEventDestroy);
}

void reset_device() {
  resources.clear();
  outputs.clear();
  check(cudaDeviceReset());
}

int* runs() {
  return generate<int>(n, [key = 0](std::size_t i) mutable {
    return key += noise(i) % (i < n / 2 ? 2 : 100) == 0 ? 1 : 0;
  });
}

int* uneven_offsets() {
  return generate<int>(
      segments + 1, [](std::size_t i) { return i * i * i * n / segments / segments / segments; });
}

Scratch::Scratch(const Call& call) {
  check(call(nullptr, bytes));
  data = allocate(bytes, Use::varying);
}

cudaError_t run(const Call& call) {
  Scratch scratch(call);
  return call(scratch.data, scratch.bytes);
}

void run_as_graph(const std::function<void(cudaStream_t)>& queue) {
  cudaStream_t stream = make_stream(cudaStreamDefault);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t launchable = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue(stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&launchable, keep(graph, cudaGraphDestroy)));
  check(cudaGraphLaunch(keep(launchable, cudaGraphExecDestroy), stream));
  check(cudaStreamSynchronize(stream));
}

}  // namespace scenario

int main(int argc, char** argv) {
  if (argc == 1) {
    for (const auto& added : scenario::bodies()) {
      std::puts(added.first.c_str());
    }
    return 0;
  }
  int status = 0;
  try {
    std::for_each(argv + 1, argv + argc, [](const char* name) { scenario::bodies().at(name)(); });
    if (const char* path = std::getenv("SCENARIO_OUTPUTS")) {
      scenario::save_outputs(path);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "the scenario failed: %s\n", error.what());
    status = 9;
  }
  scenario::resources.clear();
  return status;
}
