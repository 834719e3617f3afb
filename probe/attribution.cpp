#include "probe/attribution.hpp"

#include <algorithm>
#include <filesystem>
#include <regex>
#include <span>
#include <utility>

#include "probe/kernel_names.hpp"
#include "probe/library_files.hpp"
#include "probe/type_names.hpp"

namespace cubscope {
namespace {

enum class Owner : std::uint8_t { user, unknown, system, cub, thrust };

/// Never destroyed: a finding may come at exit, after the destructors of later statics.
const std::regex& lasting_regex(const char* pattern) { return *new std::regex(pattern); }

std::vector<std::string> name_of_frame(const SourceFrame& frame) {
  std::vector<std::string_view> parts = name_parts(frame.symbol);
  const std::string plain = parts.empty() ? plain_function_name(demangled(frame.symbol)) : "";
  parts = parts.empty() ? split_outside_brackets(plain, ':') : parts;
  std::erase(parts, "");
  return {parts.begin(), parts.end()};
}

Owner owner_of(const SourceFrame& frame) {
  static const std::regex& system_file = lasting_regex(
      R"(/(headers|checked)/cubscope/|/cuda/(std/|__)|/include/(c\+\+|crt)/|/cuda_runtime\w*\.h$|\.stub\.c$)"
      R"(|/include/(cooperative_groups|(cuda_(fp\d+|bf16|pipeline|awbarrier)|sm_\d+_|device_atomic_|vector_functions)\w*\.h))");
  static const std::regex& system_name = lasting_regex(
      R"(^(_ZZ?NK?8cubscope7checked|_ZN?K?St|_ZN9__gnu_cxx|_ZN4cuda3std|_ZN6cudart|(_ZL?\d+)?_*(cuda[A-Z]|cudart|libcudart|(wrapper__)?device_stub)|_start$))");
  const auto matches = [](const std::string& text, const std::regex& pattern) {
    return std::regex_search(text, pattern);
  };
  std::vector<std::string> scopes = name_of_frame(frame);
  scopes.resize(std::max<std::size_t>(scopes.size(), 1) - 1);
  // A file says more than a name: an inlined lambda may have that of its std::function.
  // CUB launches its kernels with Thrust's triple_chevron, whoever calls it.
  if (is_system_module(frame.module) ||
      (frame.file.empty() && matches(frame.symbol.substr(0, 64), system_name)) ||
      frame.symbol.find("triple_chevron") != std::string::npos ||
      frame.file.find("triple_chevron") != std::string::npos || matches(frame.file, system_file)) {
    return Owner::system;
  }
  const std::optional<Library> library = library_of_file(frame.file);
  if (std::ranges::count(scopes, "thrust") != 0 || library == Library::thrust) {
    return Owner::thrust;
  }
  if (std::ranges::count(scopes, "cub") != 0 || library == Library::cub) {
    return Owner::cub;
  }
  return frame.symbol.empty() && frame.file.empty() ? Owner::unknown : Owner::user;
}

std::string thrust_api(const SourceFrame& frame) {
  std::vector<std::string> parts = name_of_frame(frame);
  if (const auto thrust = std::ranges::find(parts, "thrust"); thrust != parts.end()) {
    parts.erase(parts.begin(), thrust + 1);
  }
  // What the user called may have been inlined, leaving its namesake in a backend.
  std::erase_if(parts, [](const std::string& part) {
    return part.starts_with("THRUST_") || part.starts_with("_V_") || part == "cuda_cub" ||
           part == "system" || part == "detail" || part == "generic";
  });
  if (parts.size() != 1 || parts.front().starts_with('_') || parts.front().ends_with("_impl")) {
    return "";
  }
  return "thrust::" + (parts.front() == "vector_base" ? "device_vector" : parts.front());
}

std::string cub_api(const SourceFrame& frame) {
  const std::vector<std::string> parts = name_of_frame(frame);
  const bool is_public = parts.size() > 2 && parts.end()[-2].starts_with("Device");
  return is_public ? "cub::" + parts.end()[-2] : "";
}

std::vector<CodePlace> callers_among(std::span<const SourceFrame> frames, const CodePlace& callee) {
  constexpr std::size_t most_callers = 8;
  std::vector<CodePlace> callers;
  for (const SourceFrame& frame : frames) {
    // The depth of a recursion makes no new site.
    if (const CodePlace place = place_of(frame);
        callers.size() < most_callers && owner_of(frame) == Owner::user && place != callee &&
        std::ranges::count(callers, place) == 0) {
      callers.push_back(place);
    }
  }
  return callers;
}

/// nvcc makes a function on the host with the kernel's name and line, which calls the stub.
bool stands_for_kernel(const SourceFrame& frame, const SourceFrame& stub) {
  const std::vector<std::string> name = name_of_frame(frame);
  return !name.empty() &&
         stub.symbol.find(concat(name.back().size(), name.back())) != std::string::npos;
}

bool bars_policy(const SourceFrame& frame) {
  // Debug information may name a member without its class, so the file tells too.
  static const std::regex& name = lasting_regex(R"(^(vector_base|device_(vector|new|delete))$)");
  static const std::regex& file =
      lasting_regex(R"(/thrust/(\w+_vector\.h|detail/vector_base\.|.*cross_system))");
  const auto is_telling = [](const std::string& part) { return std::regex_search(part, name); };
  return std::ranges::any_of(name_of_frame(frame), is_telling) ||
         frame.symbol.find("cross_system") != std::string::npos ||
         std::regex_search(frame.file, file);
}

/// These allocate only on their way between the host and the device, whose frames may be inlined.
bool only_copies(const std::string& thrust_function) {
  static const std::regex& name = lasting_regex(R"((uninitialized_|reverse_)?copy(_n)?|scatter)");
  return std::regex_match(thrust_function, name);
}

bool is_in_package(const CodePlace& place, std::span<const SourceFrame> outer, bool has_python) {
  const bool is_under_python =
      has_python || std::ranges::any_of(outer, is_python_module, &SourceFrame::module);
  const auto is_in = [&](const char* folder) {
    return place.module.find(folder) != std::string::npos;
  };
  // Conda keeps a package's code among all other libraries. A user's own is told by its lines.
  return (is_under_python && place.line == 0) || is_in("-packages/") || is_in("/libtorch");
}

void put_at_python(Attribution& found, FrameworkCall call) {
  found.api = call.function.empty() ? found.api : call.function;
  if (!call.lines.empty()) {
    found.place = call.lines.front();
    found.callers.assign(call.lines.begin() + 1, call.lines.end());
  }
  if (!found.thrust_call.empty()) {
    for (const CodePlace& line : call.lines) {
      found.thrust_call += concat(line.file, ':', line.line);
    }
  }
  found.framework = std::move(call);
}

}  // namespace

bool is_python_module(const std::string& path) {
  static const std::regex& name = lasting_regex(R"(^(lib)?python[\d.]*t?(\.so.*)?$)");
  return std::regex_search(std::filesystem::path(path).filename().string(), name);
}

bool is_users(const SourceFrame& frame) { return owner_of(frame) == Owner::user; }

CodePlace place_of(const SourceFrame& frame) {
  // The compiler's copies of a function end in .cold, .isra.0 and the like.
  const std::string symbol = frame.symbol.substr(0, frame.symbol.find('.'));
  std::string function = plain_function_name(demangled(symbol));
  if (const std::vector<std::string_view> parts = name_parts(symbol);
      function.starts_with("_Z") && !parts.empty()) {
    function = parts.back();
  }
  if (function.starts_with("std::") || function == "operator") {
    function = "a lambda";
  }
  return {frame.file, frame.line, function, frame.module};
}

bool is_system_module(const std::string& path) {
  static const std::regex& name = lasting_regex(
      R"(^(lib(cuda|cudart|cupti|nvidia|cubscope_(profiler|checker)|c|pthread|stdc\+\+|gcc_s|gomp|omp)[.-]|ld-))");
  return path.empty() || is_python_module(path) ||
         std::regex_search(std::filesystem::path(path).filename().string(), name);
}

Attribution attribute(const std::vector<SourceFrame>& frames, std::span<const CodePlace> python) {
  const SourceFrame* library = nullptr;
  const SourceFrame* site = nullptr;
  const SourceFrame* stub = nullptr;
  for (const SourceFrame& frame : frames) {
    const Owner owner = owner_of(frame);
    if (frame.symbol.find("__device_stub__Z") != std::string::npos) {
      stub = &frame;
    } else if (owner == Owner::user && stub != nullptr &&
               stands_for_kernel(frame, *std::exchange(stub, nullptr))) {
      continue;
    }
    if (owner == Owner::cub || owner == Owner::thrust) {
      // What had no name before it was the library's too.
      library = &frame;
      site = nullptr;
    } else if (owner != Owner::system && (site == nullptr || site->module == frame.module)) {
      site = &frame;
    }
    if (owner == Owner::user) {
      break;
    }
  }
  if (site == nullptr) {
    return {};
  }
  const std::span outer(site, frames.data() + frames.size());
  Attribution found{place_of(*site)};
  found.callers = callers_among(outer.subspan(1), found.place);
  if (library != nullptr && owner_of(*library) == Owner::thrust) {
    found.api = thrust_api(*library);
    const std::vector<std::string> name = name_of_frame(*library);
    found.thrust_function = name.empty() ? "" : name.back();
    found.bars_policy =
        only_copies(found.thrust_function) || std::any_of(frames.data(), site, bars_policy);
    // A call that was inlined is several instructions of one line.
    found.thrust_call = site->line != 0 ? concat(site->file, ':', site->line, library->symbol)
                                        : concat(site->module, '+', site->address);
    for (const CodePlace& caller : found.callers) {
      found.thrust_call += caller.function + caller.describe();
    }
  } else if (library != nullptr) {
    found.api = cub_api(*library);
  }
  found.is_in_package = is_in_package(found.place, outer, !python.empty());
  if (found.is_in_package) {
    put_at_python(found, framework_call_of(outer, python));
  }
  return found;
}

}  // namespace cubscope
