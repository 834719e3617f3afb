#include "scenario.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

namespace scenario {
namespace {

std::map<std::string, void (*)()>& bodies() {
  static std::map<std::string, void (*)()> added;
  return added;
}

std::mutex resources_mutex;
std::vector<std::shared_ptr<void>> resources;

template <class Handle, class Release>
Handle keep(Handle handle, Release release) {
  const std::scoped_lock lock(resources_mutex);
  resources.emplace_back(handle, release);
  return handle;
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

void* allocate(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, std::max<std::size_t>(bytes, 1)));
  keep(data, cudaFree);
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
  data = allocate(bytes);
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
  } catch (const std::exception& error) {
    std::fprintf(stderr, "the scenario failed: %s\n", error.what());
    status = 9;
  }
  scenario::resources.clear();
  return status;
}
