#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/compile/compiled_variant.hpp"
#include "bench/run/options.hpp"

namespace cubscope {

/// For the commands that can do without: it looks for the GPU and for nvcc only when first asked.
class OptionalCompiler {
 public:
  OptionalCompiler(Context context, RunOptions options)
      : context_(std::move(context)), options_(std::move(options)) {}

  /// Null if there is none; `obstacle` then says why.
  Compiler* get();
  /// Whether there is one, and it has the CUB of this build.
  bool has_builds_cub();

  /// As `compile_in_place`, and it says so on the standard error. The first error becomes the
  /// `obstacle`. Returns the signal that ended it, if any did.
  std::optional<int> compile(const std::vector<Configuration*>& configurations, Seconds limit);

  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  /// With the GPU, once that was looked for.
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  Context context_;
  RunOptions options_;
  std::optional<Compiler> compiler_;
  std::string obstacle_;
};

}  // namespace cubscope
