#pragma once

#include <filesystem>
#include <string>

namespace cubscope {

/// Where a write to `path` would go, past a symbolic link. Throws `UsageError` if it would fail.
std::filesystem::path writable_path(const std::filesystem::path& path);

/// A kill at any moment leaves the old contents or the new. Throws `UsageError`.
void replace_file(const std::filesystem::path& path, const std::string& text);

/// Empty if it cannot be read.
std::string read_whole_file(const std::filesystem::path& path);

[[noreturn]] void refuse_to_write(const std::filesystem::path& path, const std::string& cause);

}  // namespace cubscope
