#include "tests/faulty/problem.hpp"

namespace cubscope {
namespace {

__global__ void store(std::uint32_t* address, std::uint32_t value) { *address = value; }

__global__ void load(const std::uint32_t* address, std::uint32_t* sink) { *sink = *address; }

/// Ends by itself after two or three seconds, so that it never holds the GPU.
__global__ void outlast_the_timeout() {
  const long long start = clock64();
  while (clock64() - start < 4'000'000'000) {
  }
}

RegisterVariant<CopyProblem> on_gpu(const char* name, void (*run)(CopyProblem&, Trial&)) {
  return {{.name = name, .api = "cudaMemcpyAsync"}, run};
}

void copy_then_store(const CopyProblem& problem, Trial& trial, void* address, unsigned threads) {
  trial.measure([&] {
    problem.copy(trial);
    store<<<1, threads, 0, trial.stream()>>>(static_cast<std::uint32_t*>(address),
                                             cudaErrorLaunchPendingCountExceeded);
  });
}

void right(CopyProblem& problem, Trial& trial) {
  trial.measure([&] { problem.copy(trial); });
}

void one_short(CopyProblem& problem, Trial& trial) {
  trial.measure([&] { problem.copy(trial, 1); });
}

void bad_launch(CopyProblem& problem, Trial& trial) {
  copy_then_store(problem, trial, problem.output.data, 2048);
}

void fails_on_device(CopyProblem& problem, Trial& trial) {
  copy_then_store(problem, trial, trial.workspace().device_status(), 1);
}

void illegal_address(CopyProblem& problem, Trial& trial) {
  copy_then_store(problem, trial, nullptr, 1);
}

void overruns(CopyProblem& problem, Trial& trial) {
  copy_then_store(problem, trial, problem.output.as<std::uint32_t>() + problem.output.size, 1);
}

/// Right, but reads the item before its input or the one after it.
template <bool before>
void reads_outside(CopyProblem& problem, Trial& trial) {
  const std::uint32_t* input = problem.input.as<std::uint32_t>();
  auto* sink = trial.workspace().scratch<std::uint32_t>("sink", 1);
  trial.measure([&] {
    problem.copy(trial);
    load<<<1, 1, 0, trial.stream()>>>(before ? input - 1 : input + problem.input.size, sink);
  });
}

void overruns_own_block(CopyProblem& problem, Trial& trial) {
  trial.measure([&] {
    problem.copy(trial);
    const Memory block(trial.workspace().executor(), 40);
    store<<<1, 1, 0, trial.stream()>>>(block.as<std::uint32_t>() + 10, 0);
  });
}

void hangs(CopyProblem& /*problem*/, Trial& trial) {
  trial.measure([&] { outlast_the_timeout<<<1, 1, 0, trial.stream()>>>(); });
}

void out_of_memory(CopyProblem& /*problem*/, Trial& trial) {
  trial.workspace().scratch<char>("huge", std::size_t{1} << 50);
}

/// Right, but does not declare that it blocks.
void synchronises(CopyProblem& problem, Trial& trial) {
  trial.measure([&] {
    problem.copy(trial);
    trial.workspace().executor().synchronize();
  });
}

/// Right, but on a stream that cannot be captured.
void default_stream(CopyProblem& problem, Trial& trial) {
  trial.measure([&] {
    Executor::device(nullptr).copy(problem.output.data, problem.input.data, problem.input.bytes());
  });
}

/// Right, and allocates without waiting.
void allocates(CopyProblem& problem, Trial& trial) {
  trial.measure([&] {
    void* block = nullptr;
    check_cuda(cudaMallocAsync(&block, 100, trial.stream()), "allocating");
    check_cuda(cudaFreeAsync(block, trial.stream()), "freeing");
    problem.copy(trial);
  });
}

/// Right when first validated, and then not: what is timed must be checked too.
void stops_working(CopyProblem& problem, Trial& trial) {
  std::size_t short_by = 0;
  trial.measure([&] { problem.copy(trial, std::exchange(short_by, 1)); });
}

[[maybe_unused]] const std::array variants{
    on_gpu("gpu_allocates", allocates),
    on_gpu("gpu_bad_launch", bad_launch),
    on_gpu("gpu_default_stream", default_stream),
    on_gpu("gpu_fails_on_device", fails_on_device),
    on_gpu("gpu_hangs", hangs),
    on_gpu("gpu_illegal_address", illegal_address),
    on_gpu("gpu_one_short", one_short),
    on_gpu("gpu_out_of_memory", out_of_memory),
    on_gpu("gpu_overruns", overruns),
    on_gpu("gpu_overruns_own_block", overruns_own_block),
    on_gpu("gpu_reads_after", reads_outside<false>),
    on_gpu("gpu_reads_before", reads_outside<true>),
    on_gpu("gpu_stops_working", stops_working),
    on_gpu("gpu_synchronises", synchronises),
    on_gpu("gpu_z_right", right),
};

}  // namespace
}  // namespace cubscope
