#include "tools/cli/locations.hpp"

#include <fmt/format.h>

#include <optional>

#include "core/usage_error.hpp"
#include "generated/folders.hpp"

namespace cubscope::locations {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_beside_program() {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  const fs::path folder =
      (program.parent_path() / folders::installed_from_program).lexically_normal();
  return fs::exists(folder / "checked") ? std::optional(folder) : std::nullopt;
}

std::optional<fs::path>& installed() {
  static std::optional<fs::path> folder = find_beside_program();
  return folder;
}

std::string find(const char* name, const char* target) {
  const fs::path path = installed().value_or(folders::build) / name;
  if (!fs::exists(path)) {
    throw UsageError(fmt::format("{} is missing; build the target {}, or install cubscope again",
                                 path.string(), target));
  }
  return path;
}

}  // namespace

void use_installed(const fs::path& folder) { installed() = installed().value_or(folder); }

std::string checker() { return find("libcubscope_checker.so", "cubscope_checker"); }

std::string profiler() { return find("libcubscope_profiler.so", "cubscope_profiler"); }

std::string catalogue() { return find("cubscope_misuse", "cubscope_misuse"); }

std::optional<fs::path> python_package() {
  const fs::path folder = installed().value_or(folders::build);
  // In a wheel, the package is the prefix.
  for (const fs::path& package : {folder / "python" / "cubscope", folder / ".." / ".."}) {
    if (fs::exists(package / "libcubscope_calls.so")) {
      return package.lexically_normal();
    }
  }
  return std::nullopt;
}

std::vector<std::string> checked_headers() {
  if (const std::optional<fs::path>& folder = installed()) {
    return {*folder / "checked"};
  }
  return {fs::path(folders::source) / "checker" / "headers", fs::path(folders::build) / "checked"};
}

fs::path headers() {
  const std::optional<fs::path>& folder = installed();
  return folder ? *folder / folders::headers_from_installed : folders::source;
}

}  // namespace cubscope::locations
