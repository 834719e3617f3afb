#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cubscope/call.hpp>
#include <cubscope/library_path.hpp>

// The rules are in a library that is loaded at start-up. A checked program therefore needs no
// linker flag, compiles little extra code, and has one checker for all its shared libraries.

namespace cubscope::checked {

inline CheckCall load_library() {
  const char* chosen = std::getenv("CUBSCOPE_LIBRARY");
  void* library =
      dlopen(chosen != nullptr ? chosen : library_path().c_str(), RTLD_NOW | RTLD_NODELETE);
  void* attach = library != nullptr ? dlsym(library, "cubscope_attach") : nullptr;
  if (attach == nullptr) {
    std::fprintf(stderr, "cubscope: this program runs unchecked: %s\n", dlerror());
    return nullptr;
  }
  return reinterpret_cast<CheckCall (*)(int, std::size_t)>(attach)(layout_version, sizeof(Call));
}

/// Null if calls go unchecked.
inline CheckCall checker() {
  static const CheckCall check = load_library();
  return check;
}

// Before main, so that the checker sees every stream and kernel.
[[maybe_unused]] static const CheckCall loaded_at_start = checker();

}  // namespace cubscope::checked
