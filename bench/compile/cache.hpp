#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// Where compiled variants are kept. Workers run what lies there, so it is the user's alone.

namespace cubscope {

constexpr std::uintmax_t max_cache_bytes = std::uintmax_t{2} << 30;

/// `$XDG_CACHE_HOME/cubscope`, or `~/.cache/cubscope`, which it makes if need be. Throws
/// `UsageError` if anyone else could have put a file there.
std::filesystem::path open_cache();

/// Deletes what was used longest ago until the rest fits, and what killed runs left.
void trim_cache(const std::filesystem::path& cache, std::uintmax_t limit = max_cache_bytes);

/// 32 hexadecimal digits.
std::string digest_of(std::string_view text);

/// For the files of one run of nvcc. It goes with this object.
class JobFolder {
 public:
  explicit JobFolder(const std::filesystem::path& cache);
  JobFolder(const JobFolder&) = delete;
  JobFolder& operator=(const JobFolder&) = delete;
  ~JobFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cubscope
