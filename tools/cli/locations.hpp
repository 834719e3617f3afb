#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Where the probes and the catalogue are: in an installed prefix, or else in the build's folders.

namespace cubscope::locations {

/// For a program that links an installed cubscope, and so lies elsewhere.
void use_installed(const std::filesystem::path& folder);

/// These throw `UsageError` if the file is missing.
std::string checker();
std::string profiler();
std::string catalogue();

/// The folder of `import cubscope`, which a build of some families lacks.
std::optional<std::filesystem::path> python_package();

std::vector<std::string> checked_headers();
/// The folder that holds `kernels/`.
std::filesystem::path headers();

}  // namespace cubscope::locations
