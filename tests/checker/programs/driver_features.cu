#include <cuda.h>
#include <cupti.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cub/block/block_load.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>

#include "scenario.hpp"

// Memory, orders of streams and processes that the checker's model could lack.

namespace scenario::driver_features {
namespace {

/// Not linked, so that the program starts without a driver.
#define DRIVER(name, ...)                                             \
  check(static_cast<cudaError_t>(reinterpret_cast<decltype(&(name))>( \
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))(__VA_ARGS__)))

using Scan = cub::DeviceScan;

SCENARIO(legal_array_over_two_reservations) {
  int* out = space<int>(n);
  constexpr std::size_t part = std::size_t{32} << 20;
  CUdeviceptr start = 0;
  DRIVER(cuMemAddressReserve, &start, 2 * part, 0, 0, 0);
  DRIVER(cuMemAddressFree, start, 2 * part);
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (const CUdeviceptr wanted : {start, start + part}) {
    CUdeviceptr given = 0;
    CUmemGenericAllocationHandle memory = 0;
    DRIVER(cuMemAddressReserve, &given, part, 0, wanted, 0);
    require(given == wanted, "the reservations are not adjacent");
    DRIVER(cuMemCreate, &memory, part, &properties, 0);
    DRIVER(cuMemMap, given, part, 0, memory, 0);
    DRIVER(cuMemRelease, memory);
    DRIVER(cuMemSetAccess, given, part, &access, 1);
  }
  int* across = reinterpret_cast<int*>(start + part) - 100;  // NOLINT(performance-no-int-to-ptr)
  VALIDATED(Scan::InclusiveSum, random_below(10), across, n);
  VALIDATED(
      Scan::InclusiveScan, across, out, [] __host__ __device__(int a, int b) { return a ^ b; }, n);
}

SCENARIO(legal_array_pinned_in_two_parts) {
  constexpr std::size_t part = 1 << 14;
  alignas(1 << 16) static std::array<int, 2 * part> items;
  items.fill(1);
  const auto pinned = [](int* first) {
    check(cudaHostRegister(first, part * sizeof(int), cudaHostRegisterDefault));
    return std::unique_ptr<int, cudaError_t (*)(void*)>(first, cudaHostUnregister);
  };
  const auto first = pinned(items.data());
  const auto second = pinned(items.data() + part);
  VALIDATED(Scan::InclusiveSum, items.data(), space<int>(items.size()), items.size());
  check(cudaDeviceSynchronize());
}

__global__ void write_ones(int* items) { items[threadIdx.x] = 1; }

/// A producer and a scan on two streams, which `order` is to order.
void produce_and_scan(const std::function<void(cudaStream_t, cudaStream_t)>& order) {
  int* items = space<int>(32);
  Scratch scratch(BOUND(Scan::InclusiveSum, items, items, 32));
  cudaStream_t producer = make_stream();
  cudaStream_t consumer = make_stream();
  write_ones<<<1, 32, 0, producer>>>(items);
  order(producer, consumer);
  LEGAL_WITH(scratch, Scan::InclusiveSum, items, items, 32, consumer);
  check(cudaDeviceSynchronize());
}

SCENARIO(streams_in_a_legal_order_by_the_context) {
#if CUDA_VERSION >= 12050
  produce_and_scan([](cudaStream_t /*producer*/, cudaStream_t consumer) {
    CUcontext context = nullptr;
    cudaEvent_t event = make_event();
    DRIVER(cuCtxGetCurrent, &context);
    DRIVER(cuCtxRecordEvent, context, event);
    check(cudaStreamWaitEvent(consumer, event));
  });
#endif
  produce_and_scan([](cudaStream_t producer, cudaStream_t /*consumer*/) {
    cudaEvent_t event = make_event();
    check(cudaEventRecord(event, producer));
    float milliseconds = 0;
    while (cudaEventElapsedTime(&milliseconds, event, event) == cudaErrorNotReady) {
    }
  });
}

void launch_graph(cudaStream_t stream, const std::function<void(cudaGraph_t)>& add_nodes) {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0));
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> own(graph, cudaGraphDestroy);
  add_nodes(graph);
  cudaGraphExec_t launchable = nullptr;
  check(cudaGraphInstantiate(&launchable, graph));
  check(cudaGraphLaunch(launchable, stream));
  check(cudaGraphExecDestroy(launchable));
}

SCENARIO(streams_in_a_legal_order_by_an_event_node) {
  cudaEvent_t event = make_event();
  // So the event is known, at a time that orders nothing.
  check(cudaEventRecord(event));
  expect_reason("cuGraphAddEventRecordNode");
  produce_and_scan([&](cudaStream_t producer, cudaStream_t consumer) {
    launch_graph(producer, [&](cudaGraph_t graph) {
      cudaGraphNode_t node = nullptr;
      check(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, event));
    });
    check(cudaStreamWaitEvent(consumer, event));
  });
}

SCENARIO(streams_in_a_legal_order_by_a_memset_of_pinned_memory) {
  int* items = nullptr;
  check(cudaMallocHost(&items, 32 * sizeof(int)));
  const std::unique_ptr<int, cudaError_t (*)(void*)> own(items, cudaFreeHost);
  Scratch scratch(BOUND(Scan::InclusiveSum, items, items, 32));
  cudaStream_t stream = make_stream();
  check(cudaMemset(items, 0, 32 * sizeof(int)));
  LEGAL_WITH(scratch, Scan::InclusiveSum, items, items, 32, stream);
  check(cudaDeviceSynchronize());
}

SCENARIO(streams_beside_memsets_and_copies_of_each_kind) {
  int* items = space<int>(64);
  Scratch scratch(BOUND(Scan::InclusiveSum, items, items, 32));
  cudaStream_t stream = make_stream();
  check(cudaMemset2DAsync(items, 128, 0, 64, 2, stream));
  FINDS_WITH(scratch, "warning stream: written by a copy or a memset", Scan::InclusiveSum, items,
             items, 32);
  check(cudaDeviceSynchronize());
  DRIVER(cuMemsetD32Async, reinterpret_cast<CUdeviceptr>(items), 1, 32, stream);
  FINDS_WITH(scratch, "warning stream: written by a copy or a memset", Scan::InclusiveSum, items,
             items, 32);
  check(cudaDeviceSynchronize());
  // The host does not wait for a copy within the device.
  check(cudaMemcpy(items, items + 32, 128, cudaMemcpyDefault));
  FINDS_WITH(scratch, "warning stream: written by a copy or a memset", Scan::InclusiveSum, items,
             items, 32, stream);
  check(cudaDeviceSynchronize());
}

constexpr int load_line = __LINE__ + 3;
__global__ void add_tile(int* items, int valid) {
  int own[4] = {};
  cub::BlockLoad<int, 32, 4>().Load(items, own, valid);
  items[threadIdx.x] = own[0] + own[3];
}

void add_tile_in_a_graph(int* items, int valid) {
  std::array<void*, 2> arguments{static_cast<void*>(&items), &valid};
  launch_graph(nullptr, [&](cudaGraph_t graph) {
    const cudaKernelNodeParams kernel{
        reinterpret_cast<void*>(add_tile), 1, 32, 0, arguments.data(), nullptr};
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  });
}

SCENARIO(block_legal_tile_in_a_graph_at_a_reused_address) {
  for (const int count : {100, 128}) {
    int* items = nullptr;
    check(cudaMalloc(&items, count * sizeof(int)));
    const std::unique_ptr<int, cudaError_t (*)(void*)> own(items, cudaFree);
    if (count == 100) {
      add_tile<<<1, 32>>>(items, count);
    } else {
      add_tile_in_a_graph(items, count);
    }
  }
}

SCENARIO(block_tile_past_its_allocation_in_a_node) {
  expect("error out-of-bounds: 128 items, but their allocation ends after 100", __FILE__,
         load_line);
  add_tile_in_a_graph(space<int>(100), 128);
  check(cudaDeviceSynchronize());
}

SCENARIO(legal_subscriber_of_cupti) {
  VALIDATED(Scan::InclusiveSum, positions(100), space<int>(100), 100);
  CUpti_SubscriberHandle subscriber = nullptr;
  const CUpti_CallbackFunc ignore = [](void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {
  };
#if CUDA_VERSION >= 13000
  require(cuptiSubscribe_v2(&subscriber, ignore, nullptr, nullptr) == CUPTI_SUCCESS, "it is taken");
#else
  require(cuptiSubscribe(&subscriber, ignore, nullptr) == CUPTI_SUCCESS, "it is taken");
#endif
  require(cuptiUnsubscribe(subscriber) == CUPTI_SUCCESS, "it was not given");
}

void in_a_child(const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    work();
    std::exit(0);
  }
  int status = -1;
  require(waitpid(child, &status, 0) == child && status == 0, "the child failed");
}

SCENARIO(legal_children_of_a_fork) {
  in_a_child([] { VALIDATED(Scan::InclusiveSum, positions(100), space<int>(100), 100); });
  // Its counts of threads are still to be read when the child exits.
  add_tile<<<1, 32>>>(positions(128), 128);
  in_a_child([] {});
}

}  // namespace
}  // namespace scenario::driver_features
