#include "probe/runtime/collective_monitor.hpp"

#include <algorithm>

#include "gpu/cuda_handles.hpp"
#include "gpu/driver_api.hpp"
#include "probe/rules/block_reports.hpp"

namespace cubscope {
namespace {

/// cubscope::checked::report_buffer<void>
constexpr const char* buffer_symbol = "_ZN8cubscope7checked13report_bufferIvEE";

CUresult find_buffer_pointer(CUlibrary library, CUdeviceptr& pointer) {
  return CUBSCOPE_DRIVER(cuLibraryGetGlobal)(&pointer, nullptr, library, buffer_symbol);
}

void tell(CUlibrary library, checked::ReportBuffer& buffer) {
  CUdeviceptr pointer = 0;
  check_driver(find_buffer_pointer(library, pointer), "finding a module's report buffer");
  const CUresult pinned = CUBSCOPE_DRIVER(cuMemHostRegister)(
      &buffer, sizeof(buffer), CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_PORTABLE);
  check_driver(pinned == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED ? CUDA_SUCCESS : pinned,
               "pinning the report buffer");
  CUdeviceptr address = 0;
  check_driver(CUBSCOPE_DRIVER(cuMemHostGetDevicePointer)(&address, &buffer, 0),
               "mapping the report buffer");
  // On a stream of its own, the copy waits for none of the program's work.
  const Stream stream = make_stream(cudaStreamNonBlocking);
  check_driver(CUBSCOPE_DRIVER(cuMemcpyHtoDAsync)(pointer, &address, sizeof(address), stream.get()),
               "setting a module's report buffer");
  check_cuda(cudaStreamSynchronize(stream.get()), "setting a module's report buffer");
}

}  // namespace

void CollectiveMonitor::update_needs() {
  needs_launches_ = told_.size() < with_checks_.size() * std::max<std::size_t>(contexts_, 1);
}

void CollectiveMonitor::consider(CUlibrary library) {
  const std::scoped_lock lock(mutex_);
  CUdeviceptr pointer = 0;
  // Without a context yet, the launch will tell.
  if (is_open_ && considered_.insert(library).second &&
      find_buffer_pointer(library, pointer) != CUDA_ERROR_NOT_FOUND) {
    with_checks_.insert(library);
    update_needs();
  }
}

void CollectiveMonitor::forget(CUlibrary library) {
  const std::scoped_lock lock(mutex_);
  considered_.erase(library);
  with_checks_.erase(library);
  std::erase_if(told_, [&](const auto& told) { return told.first == library; });
  update_needs();
}

void CollectiveMonitor::context_created() {
  const std::scoped_lock lock(mutex_);
  ++contexts_;
  update_needs();
}

void CollectiveMonitor::context_destroyed(CUcontext context) {
  const std::scoped_lock lock(mutex_);
  contexts_ -= std::min<std::size_t>(contexts_, 1);
  std::erase_if(told_, [&](const auto& told) { return told.second == context; });
  update_needs();
}

void CollectiveMonitor::before_launch(CUfunction function) {
  // The runtime launches a CUkernel in a function's place; anything else is not from nvcc's code.
  CUlibrary library = nullptr;
  CUcontext context = nullptr;
  if (CUBSCOPE_DRIVER(cuKernelGetLibrary)(&library, reinterpret_cast<CUkernel>(function)) !=
          CUDA_SUCCESS ||
      CUBSCOPE_DRIVER(cuCtxGetCurrent)(&context) != CUDA_SUCCESS) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (with_checks_.contains(library) && told_.emplace(library, context).second) {
    tell(library, buffer_);
    update_needs();
  }
}

void CollectiveMonitor::collect_news() {
  if (std::atomic_ref(buffer_.has_news) != 0) {
    collect();
  }
}

void CollectiveMonitor::collect() {
  const std::scoped_lock lock(mutex_);
  std::atomic_ref(buffer_.has_news).store(0);
  for (unsigned slot = 0; slot < checked::ReportBuffer::slots; ++slot) {
    checked::BlockReport& report = buffer_.reports[slot];
    // Only a grid's first block counts, and it need not be one that reports.
    const unsigned count = std::max(std::atomic_ref(report.count).load(), 1U);
    if (std::atomic_ref(report.ready) != 0 && count > delivered_.at(slot)) {
      if (const std::optional<CollectiveSite> site = site_of(report)) {
        ledger_.tally(Ledger::Tally::collective_sites, site->api,
                      concat(site->line, ' ', std::hash<std::string>{}(site->file)));
        if (report.fault != checked::BlockFault::none) {
          checker_.report(explain(report, *site), count - delivered_.at(slot));
        }
      }
      delivered_.at(slot) = count;
    }
  }
}

}  // namespace cubscope
