#include "probe/cupti.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int built_major = CUDA_VERSION / 1000;
/// One that is as new as cubscope's own runtime is sure to suit the driver.
constexpr std::array majors{built_major, built_major == 12 ? 13 : 12};

std::string soname(int major) { return concat("libcupti.so.", major); }

Paths loaded_libraries() {
  Paths paths;
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
    static_cast<Paths*>(data)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

/// A wheel may have renamed it, as libcupti-1f2e.so.12.
bool is_named(const fs::path& library, const std::string& name) {
  const std::string file = library.filename();
  return file.starts_with(name + ".so") || file.starts_with(name + '-');
}

void add_places_beside_cuda(Paths& places, const Paths& loaded) {
  for (const fs::path& library : loaded) {
    for (const int major : majors) {
      const bool is_cuda = is_named(library, "libcudart") || is_named(library, "libnvrtc");
      if (is_cuda && library.filename().string().find(concat(".so.", major)) != std::string::npos) {
        for (const char* folder : {".", "../../cuda_cupti/lib", "../extras/CUPTI/lib64",
                                   "../../../extras/CUPTI/lib64"}) {
          places.push_back(library.parent_path() / folder / soname(major));
        }
      }
    }
  }
}

/// For a Python package with the runtime linked in. Another may load pip's CUPTI later.
void add_places_in_python(Paths& places, const Paths& loaded) {
  constexpr std::string_view packages = "-packages/";
  for (const std::string library : loaded) {
    if (const std::size_t at = library.rfind(packages); at != std::string::npos) {
      const fs::path nvidia = library.substr(0, at + packages.size()) + "nvidia";
      for (const int major : majors) {
        places.push_back(nvidia / concat("cu", major) / "lib" / soname(major));
        places.push_back(nvidia / "cuda_cupti" / "lib" / soname(major));
      }
    }
  }
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Paths toolkits() {
  Paths roots{variable("CUDA_HOME"), variable("CUDA_PATH")};
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code absent;
    roots.push_back(fs::canonical(fs::path(folder) / "nvcc", absent).parent_path().parent_path());
  }
  roots.insert(roots.end(), {CUBSCOPE_TOOLKIT, "/usr/local/cuda"});
  // The program's working folder is no place to load code from.
  std::erase_if(roots, [](const fs::path& root) { return !root.is_absolute(); });
  return roots;
}

Paths places_to_look(const Paths& loaded) {
  Paths places;
  add_places_beside_cuda(places, loaded);
  add_places_in_python(places, loaded);
  const Paths roots = toolkits();
  for (const int major : majors) {
    places.emplace_back(soname(major));
    for (const fs::path& root : roots) {
      for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
        places.push_back(root / folder / soname(major));
      }
    }
  }
  return places;
}

void* open_library() {
  const Paths loaded = loaded_libraries();
  for (const fs::path& library : loaded) {
    if (is_named(library, "libcupti")) {
      if (void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD)) {
        return handle;
      }
    }
  }
  // It may be linked into the program.
  if (dlsym(RTLD_DEFAULT, "cuptiSubscribe") != nullptr) {
    return RTLD_DEFAULT;
  }
  std::string cause = concat("CUPTI was not found: put the folder of ", soname(built_major),
                             " in LD_LIBRARY_PATH, or set CUDA_HOME to a toolkit that has it");
  for (const fs::path& place : places_to_look(loaded)) {
    if (void* handle = dlopen(place.c_str(), RTLD_NOW)) {
      return handle;
    }
    const char* error = dlerror();
    if (std::error_code absent; place.is_absolute() && fs::exists(place, absent)) {
      cause = concat("CUPTI did not load: ", error);
    }
  }
  throw std::runtime_error(cause);
}

Cupti load() {
  void* const library = open_library();
  const auto find = [library]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) {
      throw std::runtime_error(concat("this CUPTI has no ", name));
    }
  };
  Cupti found{};
  find(found.enable_activity, "cuptiActivityEnable");
  find(found.flush_activity, "cuptiActivityFlushAll");
  find(found.next_record, "cuptiActivityGetNextRecord");
  find(found.register_buffers, "cuptiActivityRegisterCallbacks");
  find(found.enable_callback, "cuptiEnableCallback");
  find(found.finalize, "cuptiFinalize");
  find(found.callback_name, "cuptiGetCallbackName");
  find(found.graph_node_id, "cuptiGetGraphNodeId");
  find(found.result_string, "cuptiGetResultString");
  find(found.timestamp, "cuptiGetTimestamp");
  find(found.subscribe, "cuptiSubscribe");
  find(found.unsubscribe, "cuptiUnsubscribe");

  decltype(&cuptiGetVersion) get_version = nullptr;
  find(get_version, "cuptiGetVersion");
  // CUDA 12.0 had version 18. From 13 on, they count as 130000.
  std::uint32_t version = 0;
  if (get_version(&version) != CUPTI_SUCCESS || version < 18) {
    throw std::runtime_error("the program has a CUPTI from before CUDA 12");
  }
  found.cuda_major = std::max(12, static_cast<int>(version / 10'000));
  return found;
}

}  // namespace

const char* Cupti::name_of(CUptiResult status) const {
  const char* name = nullptr;
  return result_string(status, &name) == CUPTI_SUCCESS ? name : "an unknown status";
}

const char* Cupti::driver_function(CUpti_CallbackId id) const {
  const char* name = nullptr;
  return callback_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS ? name : nullptr;
}

const Cupti& cupti() {
  // Never closed: its threads run until the process ends.
  static const Cupti library = load();
  return library;
}

}  // namespace cubscope
