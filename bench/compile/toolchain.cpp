#include "bench/compile/toolchain.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cstdlib>
#include <regex>
#include <set>
#include <sstream>

#include "core/cub_bugs.hpp"
#include "core/usage_error.hpp"
#include "generated/build_settings.hpp"
#include "reports/files/atomic_file.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> split_at(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separators));
  std::erase(parts, "");
  return parts;
}

/// As the build finds it.
std::string find_nvcc() {
  const std::string named = variable("CUDACXX");
  for (const fs::path folder : split_at(variable("PATH") + ":/usr/local/cuda/bin", ":")) {
    const fs::path path = named.find('/') != std::string::npos
                              ? fs::path(named)
                              : folder / (named.empty() ? "nvcc" : named);
    if (std::error_code absent; is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0) {
      return path;
    }
  }
  throw UsageError(named.empty() ? "nvcc was not found" : concat("CUDACXX=", named, " is no nvcc"));
}

/// nvcc puts its paths into commands of the shell, and splits some at commas.
fs::path safe_for_nvcc(const fs::path& given) {
  fs::path path = weakly_canonical(absolute(given));
  const auto is_unsafe = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view("\"'`$\\,").find(letter) != std::string_view::npos;
  };
  if (std::ranges::any_of(path.string(), is_unsafe)) {
    throw UsageError(
        fmt::format("nvcc cannot be given the path '{}': it has a quote, a dollar sign, a "
                    "backslash, a comma or a control character",
                    path.string()));
  }
  return path;
}

/// As `CUBSCOPE_CCCL` is searched, and also where pip puts it.
std::vector<fs::path> include_folders_of(const fs::path& cccl) {
  std::vector<fs::path> folders;
  for (const char* header : {"cub/version.cuh", "thrust/version.h", "cuda/std/version"}) {
    constexpr std::array places{".",     "include/cccl",       "include",
                                "cub",   "libcudacxx/include", "nvidia/cu13/include/cccl",
                                "thrust"};
    const auto* const place = std::ranges::find_if(places, [&](const char* folder) {
      std::error_code absent;
      return is_regular_file(cccl / folder / header, absent);
    });
    if (place == places.end()) {
      throw UsageError(fmt::format("'{}' has no {}; give a prefix with CCCL, or a checkout",
                                   cccl.string(), header));
    }
    if (const fs::path folder = safe_for_nvcc(cccl / *place);
        std::ranges::count(folders, folder) == 0) {
      folders.push_back(folder);
    }
  }
  return folders;
}

/// A maintainer edits a checkout without changing its version.
std::string state_of_headers(const std::vector<fs::path>& folders) {
  std::set<std::string> files;
  for (const fs::path& folder : folders) {
    for (const char* part : {"cub", "thrust", "cuda", "nv", "kernels", "core"}) {
      std::error_code absent;
      for (const auto& entry : fs::recursive_directory_iterator(folder / part, absent)) {
        files.insert(concat(entry.path().string(), ' ',
                            entry.last_write_time(absent).time_since_epoch().count()));
      }
    }
  }
  return fmt::to_string(fmt::join(files, "\n"));
}

}  // namespace

std::string Toolchain::cub() const { return CubBug::version_text(cub_version); }

Toolchain find_toolchain(const std::optional<fs::path>& cccl, const fs::path& own_headers) {
  Toolchain toolchain{find_nvcc()};
  if (cccl) {
    toolchain.includes = include_folders_of(*cccl);
  } else if (std::error_code absent; fs::is_directory(build_settings::cccl, absent)) {
    toolchain.includes = include_folders_of(build_settings::cccl);
  }
  toolchain.includes.push_back(safe_for_nvcc(own_headers));
  toolchain.cache = safe_for_nvcc(open_cache());
  trim_cache(toolchain.cache);

  // This shows which headers nvcc takes, and that it and the host's compiler work.
  const std::string seen = NvccRun(toolchain,
                                   "#include <cub/version.cuh>\n"
                                   "versions CUB_VERSION __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ "
                                   "__CUDACC_VER_BUILD__ __VERSION__\n",
                                   "cpp", {"-E"})
                               .text();
  std::vector<fs::path> folders = toolchain.includes;
  std::string versions;
  const std::regex marker(R"re(# 1 "(.*)/cub/version\.cuh".*)re");
  for (const std::string& line : split_at(seen, "\n")) {
    if (std::smatch match; line.starts_with("# 1 ") && std::regex_match(line, match, marker)) {
      folders.emplace_back(match.str(1));
    }
    versions += line.starts_with('#') ? "" : line + ' ';
  }
  std::istringstream(versions.substr(std::min(versions.rfind("versions "), versions.size())))
          .ignore(std::string_view("versions").size()) >>
      toolchain.cub_version;
  toolchain.identity =
      digest_of(concat(versions, '\n', variable("NVCC_PREPEND_FLAGS"), '\n',
                       variable("NVCC_APPEND_FLAGS"), '\n', state_of_headers(folders)));
  return toolchain;
}

NvccRun::NvccRun(const Toolchain& toolchain, const std::string& source, const char* extension,
                 std::vector<std::string> flags)
    : folder_(toolchain.cache) {
  const fs::path file = folder_.path() / concat("source.", extension);
  replace_file(file, source);
  // Without warnings, a log names only the variants that are at fault.
  flags.insert(flags.begin(), {toolchain.nvcc, "-std=c++17", "-w", file, "-o", output()});
  for (const fs::path& folder : toolchain.includes) {
    flags.push_back("-I" + folder.string());
  }
  process_.emplace(std::move(flags), std::map<std::string, std::string>{{"TMPDIR", folder_.path()}},
                   folder_.path() / "log", Process::Job::background);
}

std::optional<bool> NvccRun::wait(Seconds timeout) {
  if (process_ && !ending_) {
    ending_ = process_->wait(timeout);
  }
  return ending_ ? std::optional(ending_->status == 0) : std::nullopt;
}

std::string NvccRun::log() const { return read_whole_file(folder_.path() / "log"); }

std::string NvccRun::error() const {
  const std::vector<std::string> lines = split_at(log(), "\n");
  const auto named = std::ranges::find_if(lines, [](const std::string& line) {
    return line.find("error") != std::string::npos || line.find("fatal") != std::string::npos;
  });
  if (lines.empty()) {
    return ending_ ? "nvcc " + ending_->describe() : "nvcc did not end";
  }
  // Neither the header's folder nor a kernel's mangled name helps.
  constexpr std::size_t longest = 2000;
  const std::string line = (named != lines.end() ? *named : lines.front()).substr(0, longest);
  return std::regex_replace(line, std::regex(R"(^/[^:(]*/| ?'_Z\w*'?)"), "");
}

std::string NvccRun::text() {
  if (wait(std::chrono::minutes(5)) != true) {
    throw UsageError("nvcc failed: " + error());
  }
  return read_whole_file(output());
}

}  // namespace cubscope
