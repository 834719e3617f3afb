#include "bench/run/build_info.hpp"

#include <cstdlib>

#include "generated/build_settings.hpp"
#include "generated/commit.hpp"

namespace cubscope {

BuildInfo build_info() {
  // A project with cases of its own has commits of its own.
  const char* commit = std::getenv("CUBSCOPE_COMMIT");
  return {
      .version = build_settings::version,
      .commit = commit != nullptr && *commit != 0 ? commit : build_settings::commit,
      .toolkit = build_settings::toolkit,
      .cub = cub_version(),
      .compiler = build_settings::compiler,
      .architectures = build_settings::architectures,
#ifdef NDEBUG
      .build_type = "release",
#else
      .build_type = "debug",
#endif
  };
}

std::string_view relative_to_sources(std::string_view path) {
  const std::string_view root = build_settings::source_directory;
  return path.starts_with(root) ? path.substr(root.size()) : path;
}

}  // namespace cubscope
