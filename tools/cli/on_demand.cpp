#include "tools/cli/on_demand.hpp"

#include "tools/cli/locations.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/workloads.hpp"

namespace cubscope {

Compiler* OptionalCompiler::get() {
  if (!compiler_ && obstacle_.empty()) {
    try {
      context_ = look_at_machine(context_, options_);
      if (const std::optional<GpuInfo>& gpu = context_.gpu) {
        compiler_.emplace(find_toolchain(std::nullopt, locations::headers()), gpu->architecture());
      } else {
        obstacle_ = "there is no usable GPU";
      }
    } catch (const std::runtime_error& error) {
      obstacle_ = error.what();
    }
  }
  return compiler_ ? &*compiler_ : nullptr;
}

bool OptionalCompiler::has_builds_cub() {
  const Compiler* compiler = get();
  if (compiler != nullptr && compiler->toolchain().cub() != context_.build.cub) {
    obstacle_ = concat("nvcc has CUB ", compiler->toolchain().cub(), ", and this build has ",
                       context_.build.cub);
    return false;
  }
  return compiler != nullptr;
}

std::optional<int> OptionalCompiler::compile(const std::vector<Configuration*>& configurations,
                                             Seconds limit) {
  Compiler* compiler = configurations.empty() ? nullptr : get();
  if (compiler == nullptr) {
    return std::nullopt;
  }
  try {
    const CompiledPlan plan = compile_in_place(configurations, *compiler, limit, [] {
      terminal::print_error(
          "cubscope: compiling variants for types that are not built in, which takes a while "
          "once\n");
    });
    obstacle_ = plan.errors.empty() ? "" : plan.errors.front();
    return plan.signal;
  } catch (const std::runtime_error& error) {
    obstacle_ = error.what();
    return std::nullopt;
  }
}

}  // namespace cubscope
