#include "profiler/sites/kernel_source.hpp"

#include <dlfcn.h>

#include <utility>

#include "bench/data/workspace.hpp"
#include "probe/kernel_names.hpp"

namespace cubscope {

KernelSource kernels_from_profiler(std::string library) {
  return [library = std::move(library)] {
    // It is never closed: CUPTI's thread runs its code until the process ends.
    void* loaded = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = loaded != nullptr ? dlsym(loaded, "cubscope_report_launches") : nullptr;
    if (entry == nullptr) {
      throw Declined(dlerror());
    }
    const auto take = [](void* taker, const char* symbol, const KernelLaunch& launch) {
      static_cast<Trace*>(taker)->push_back({symbol, short_kernel_name(symbol), launch});
    };
    Trace trace;
    if (const char* failure = reinterpret_cast<ReportLaunches*>(entry)(take, &trace)) {
      throw Declined(failure);
    }
    return trace;
  };
}

}  // namespace cubscope
