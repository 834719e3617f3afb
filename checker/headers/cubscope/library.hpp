#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <cubscope/call.hpp>
#include <cubscope/failures.hpp>
#include <cubscope/library_path.hpp>

// The rules are in a library that is loaded at start-up. A checked program therefore needs no
// linker flag, compiles little extra code, and has one checker for all its shared libraries.

namespace cubscope::checked {

// ccache does not see flags that come from nvcc's environment, and would give this object to a
// build without them. It looks at the preprocessed text instead if a header names __TIME__.

inline const Hooks* load_library() {
  const char* chosen = std::getenv("CUBSCOPE_LIBRARY");
  void* library =
      dlopen(chosen != nullptr ? chosen : library_path().c_str(), RTLD_NOW | RTLD_NODELETE);
  void* attach = library != nullptr ? dlsym(library, "cubscope_attach") : nullptr;
  if (attach == nullptr) {
    report_failure(dlerror());
    return nullptr;
  }
  return reinterpret_cast<const Hooks* (*)(int, std::size_t)>(attach)(layout_version, sizeof(Call));
}

/// Null if calls go unchecked.
inline const Hooks* checker() {
  static const Hooks* const hooks = load_library();
  return hooks;
}

// Before main, so that the checker sees every stream and kernel.
[[maybe_unused]] static const Hooks* const loaded_at_start = checker();

}  // namespace cubscope::checked
