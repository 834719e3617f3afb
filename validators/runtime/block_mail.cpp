#include "validators/runtime/block_mail.hpp"

#include <algorithm>

#include "validators/calls/block_reports.hpp"
#include "validators/cuda_handles.hpp"
#include "validators/driver_api.hpp"

namespace cubscope {
namespace {

/// cubscope::checked::mailbox<void>
constexpr const char* mailbox_symbol = "_ZN8cubscope7checked7mailboxIvEE";

CUresult find_mailbox_pointer(CUlibrary library, CUdeviceptr& pointer) {
  return CUBSCOPE_DRIVER(cuLibraryGetGlobal)(&pointer, nullptr, library, mailbox_symbol);
}

void tell(CUlibrary library, checked::Mailbox& mailbox) {
  CUdeviceptr pointer = 0;
  check_driver(find_mailbox_pointer(library, pointer), "finding a module's mailbox");
  const CUresult pinned = CUBSCOPE_DRIVER(cuMemHostRegister)(
      &mailbox, sizeof(mailbox), CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_PORTABLE);
  check_driver(pinned == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED ? CUDA_SUCCESS : pinned,
               "pinning the mailbox");
  CUdeviceptr address = 0;
  check_driver(CUBSCOPE_DRIVER(cuMemHostGetDevicePointer)(&address, &mailbox, 0),
               "mapping the mailbox");
  // On a stream of its own, the copy waits for none of the program's work.
  const Stream stream = make_stream(cudaStreamNonBlocking);
  check_driver(CUBSCOPE_DRIVER(cuMemcpyHtoDAsync)(pointer, &address, sizeof(address), stream.get()),
               "setting a module's mailbox");
  check_cuda(cudaStreamSynchronize(stream.get()), "setting a module's mailbox");
}

}  // namespace

void BlockMail::update_needs() {
  needs_launches_ = told_.size() < with_checks_.size() * std::max<std::size_t>(contexts_, 1);
}

void BlockMail::consider(CUlibrary library) {
  const std::scoped_lock lock(mutex_);
  CUdeviceptr pointer = 0;
  // Without a context yet, the launch will tell.
  if (is_open_ && considered_.insert(library).second &&
      find_mailbox_pointer(library, pointer) != CUDA_ERROR_NOT_FOUND) {
    with_checks_.insert(library);
    update_needs();
  }
}

void BlockMail::forget(CUlibrary library) {
  const std::scoped_lock lock(mutex_);
  considered_.erase(library);
  with_checks_.erase(library);
  std::erase_if(told_, [&](const auto& told) { return told.first == library; });
  update_needs();
}

void BlockMail::context_created() {
  const std::scoped_lock lock(mutex_);
  ++contexts_;
  update_needs();
}

void BlockMail::context_destroyed(CUcontext context) {
  const std::scoped_lock lock(mutex_);
  contexts_ -= std::min<std::size_t>(contexts_, 1);
  std::erase_if(told_, [&](const auto& told) { return told.second == context; });
  update_needs();
}

void BlockMail::before_launch(CUfunction function) {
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
    tell(library, mailbox_);
    update_needs();
  }
}

void BlockMail::collect_news() {
  if (std::atomic_ref(mailbox_.has_news) != 0) {
    collect();
  }
}

void BlockMail::collect() {
  const std::scoped_lock lock(mutex_);
  std::atomic_ref(mailbox_.has_news).store(0);
  for (unsigned slot = 0; slot < checked::Mailbox::slots; ++slot) {
    checked::BlockReport& report = mailbox_.reports[slot];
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
