#include "checker/catalogue/driver/fixture.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "gpu/cuda_handles.hpp"
#include "gpu/graph_capture.hpp"
#include "validators/contents.hpp"
#include "validators/order.hpp"
#include "validators/permutation.hpp"

namespace cubscope::misuse {
namespace {

GraphExec capture(cudaStream_t stream, const std::function<void()>& queue) {
  GraphExec graph = capture_graph(stream, queue);
  if (!graph) {
    throw std::runtime_error("the work could not be captured as a graph");
  }
  return graph;
}

}  // namespace

Array Fixture::add(const char* name, KeyType type, std::size_t size, const void* items) {
  const std::size_t guard_bytes = bare_ ? 0 : default_guard_bytes;
  const Array array =
      uses_pages_ ? between_pages_.emplace_back(name, type, size, GuardPages::Exact::start).array()
                  : between_zones_.emplace_back(executor(), name, type, size, guard_bytes).array();
  const Buffer& buffer = buffers_.emplace_back(
      array, GuardedBuffer(executor(), name, type, items != nullptr ? size : 0, 0));
  if (items != nullptr) {
    executor().copy(array.data, items, array.bytes());
    executor().copy(buffer.original.array().data, array.data, array.bytes());
  } else if (!bare_) {
    executor().fill(array.data, poison, array.bytes());
  }
  executor().synchronize();
  return array;
}

const Fixture::Buffer& Fixture::find(const void* data) const {
  const auto buffer = std::ranges::find(
      buffers_, data, [](const Buffer& one) -> const void* { return one.now.data; });
  if (buffer == buffers_.end()) {
    throw std::logic_error("that is no buffer of the fixture's");
  }
  return *buffer;
}

void Fixture::run(const Call& call) {
  std::size_t bytes = 0;
  check_cuda(call(nullptr, bytes), "asking for the size");
  check_cuda(call(allocate<std::uint8_t>("temp_storage", bytes), bytes), "making the call");
  wait();
}

void Fixture::run_and_time(const CallOnStream& call) {
  const Stream stream = make_stream();
  void* scratch = nullptr;
  std::size_t bytes = 0;
  run([&](void* storage, std::size_t& size) {
    scratch = storage;
    bytes = size;
    return call(storage, size, stream.get());
  });
  const GraphExec graph = capture(
      stream.get(), [&] { check_cuda(call(scratch, bytes, stream.get()), "making the call"); });
  const Event start = make_event();
  const Event stop = make_event();
  float fastest = std::numeric_limits<float>::max();
  for (int launch = 0; launch < 10; ++launch) {
    float milliseconds = 0;
    check_cuda(cudaEventRecord(start.get(), stream.get()), "timing");
    check_cuda(cudaGraphLaunch(graph.get(), stream.get()), "launching a graph");
    check_cuda(cudaEventRecord(stop.get(), stream.get()), "timing");
    wait();
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing");
    fastest = std::min(fastest, milliseconds);
  }
  attempt_.microseconds = 1e3 * fastest;
}

void Fixture::run_as_graph(const std::function<void(cudaStream_t)>& queue) {
  const Stream stream = make_stream();
  const GraphExec graph = capture(stream.get(), [&] { queue(stream.get()); });
  check_cuda(cudaGraphLaunch(graph.get(), stream.get()), "launching a graph");
  wait();
}

void Fixture::observe(Findings findings, Place place) {
  for (Finding& finding : findings) {
    finding.api = "result";
    finding.file = place.file_name();
    finding.line = static_cast<int>(place.line());
  }
  append(attempt_.symptoms, findings);
}

void Fixture::expect_sorted(const void* keys_in, const void* keys_out, const void* values_in,
                            const void* values_out, Place place) {
  const bool pairs = values_in != nullptr;
  observe(check_permutation(executor(), {original(keys_in), pairs ? original(values_in) : Array{}},
                            {array(keys_out), pairs ? array(values_out) : Array{}}),
          place);
  observe(check_order(executor(), array(keys_out), {}), place);
}

void Fixture::expect_start(Array output, Array reference, Place place) {
  output.size = reference.size;
  observe(check_equal(executor(), output, reference), place);
}

Attempt Fixture::attempt(const std::function<void(Fixture&)>& version, bool bare) {
  Fixture fixture;
  fixture.bare_ = bare;
  try {
    version(fixture);
    wait();
    for (const GuardedBuffer& buffer : fixture.between_zones_) {
      fixture.observe(buffer.check_guards());
    }
  } catch (const std::runtime_error& error) {
    fixture.attempt_.failure = concat("It failed: ", error.what(), '.');
  }
  // A time is reported only for a result that is right.
  if (fixture.attempt_.went_wrong()) {
    fixture.attempt_.microseconds.reset();
  }
  return fixture.attempt_;
}

}  // namespace cubscope::misuse
