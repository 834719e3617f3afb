#include "bench/compile/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <map>

#include "bench/run/interrupts.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_cache(const fs::path& folder, const std::string& cause) {
  throw UsageError(
      fmt::format("cannot keep compiled variants in '{}': {}. Set XDG_CACHE_HOME to a "
                  "folder of your own",
                  folder.string(), cause));
}

fs::path cache_home() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return fs::path(value != nullptr ? value : "");
  };
  if (folder_in("XDG_CACHE_HOME").is_absolute()) {
    return folder_in("XDG_CACHE_HOME");
  }
  if (!folder_in("HOME").is_absolute()) {
    refuse_cache("~/.cache", "HOME is not set");
  }
  return folder_in("HOME") / ".cache";
}

struct stat status_of(const fs::path& path) {
  struct stat status{};
  check_system(stat(path.c_str(), &status), "looking at the cache");
  return status;
}

void require_private(const fs::path& cache) {
  if (const struct stat own = status_of(cache);
      own.st_uid != geteuid() || (own.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    refuse_cache(cache, "others may write there");
  }
  for (fs::path folder = cache; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (const mode_t mode = status_of(folder).st_mode; (mode & (S_IWOTH | S_ISVTX)) == S_IWOTH) {
      refuse_cache(cache, fmt::format("anyone may replace what is in '{}'", folder.string()));
    }
  }
}

}  // namespace

fs::path open_cache() {
  const fs::path named = cache_home() / "cubscope";
  std::error_code error;
  create_directories(named.parent_path(), error);
  if (mkdir(named.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    refuse_cache(named,
                 (error ? error : std::error_code(errno, std::generic_category())).message());
  }
  if (!is_directory(named, error)) {
    refuse_cache(named, "it is no folder");
  }
  // A link to a folder that has other uses would have those files trimmed too.
  const fs::path cache = canonical(named) / "variants";
  require_private(cache.parent_path());
  if (mkdir(cache.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    refuse_cache(named, std::generic_category().message(errno));
  }
  require_private(cache);
  return cache;
}

void trim_cache(const fs::path& cache, std::uintmax_t limit) {
  constexpr std::time_t day = std::chrono::seconds(std::chrono::days(1)).count();
  std::multimap<std::time_t, std::pair<fs::path, std::uintmax_t>, std::greater<>> latest_first;
  // Another run may be deleting the same files.
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache)) {
    struct stat status{};
    if (lstat(entry.path().c_str(), &status) != 0) {
      continue;
    }
    if (S_ISREG(status.st_mode) && status.st_nlink != 0) {
      // The variants of one library are links to it.
      const auto share = static_cast<std::uintmax_t>(status.st_size) / status.st_nlink;
      latest_first.emplace(status.st_mtime, std::pair(entry.path(), share));
    } else if (std::time(nullptr) - status.st_mtime > day) {
      remove_all(entry.path(), gone);
    }
  }
  std::uintmax_t bytes = 0;
  for (const auto& [time, file] : latest_first) {
    bytes += file.second;
    if (bytes > limit) {
      remove(file.first, gone);
    }
  }
}

std::string digest_of(std::string_view text) {
  const boost::uuids::uuid digest =
      boost::uuids::name_generator_sha1(boost::uuids::uuid{})(text.data(), text.size());
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.end(), ""));
}

JobFolder::JobFolder(const fs::path& cache) {
  std::string name = cache / "job-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    refuse_cache(cache, std::generic_category().message(errno));
  }
  path_ = name;
}

JobFolder::~JobFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace cubscope
