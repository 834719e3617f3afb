#include "tuner/selector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "bench/compile/compiled_variant.hpp"
#include "core/cub_tunings.hpp"

namespace cubscope {
namespace {

/// CUB takes a policy only in the overloads that get their scratch from a memory resource. This one
/// makes two phases of such a call: the first ends, before any launch, once it knows the size.
constexpr const char* two_phase_resource = R"(
struct Scratch {
  void* data;
  std::size_t* bytes;
  void* allocate_sync(std::size_t size, std::size_t) const {
    if (data == nullptr) *bytes = size;
    if (data == nullptr || size > *bytes) throw std::bad_alloc();
    return data;
  }
  void deallocate_sync(void*, std::size_t, std::size_t) const noexcept {}
  void* allocate(cuda::stream_ref, std::size_t size, std::size_t alignment) const {
    return allocate_sync(size, alignment);
  }
  void deallocate(cuda::stream_ref, void*, std::size_t, std::size_t) const noexcept {}
  const Scratch& query(cuda::mr::get_memory_resource_t) const noexcept { return *this; }
  bool operator==(const Scratch& other) const { return data == other.data; }
  bool operator!=(const Scratch& other) const { return data != other.data; }
};
)";

std::string capability_of(int architecture) {
  return fmt::format("cuda::compute_capability{{{}, {}}}", architecture / 10, architecture % 10);
}

std::string selector_of(const SelectorCode& code, const std::optional<Policy>& policy,
                        const std::string& name) {
  std::string changes;
  for (std::size_t i = 0; policy && i < policy->size(); ++i) {
    const Knob& knob = code.space.knobs[i];
    for (const std::string& field : knob.fields) {
      if ((*policy)[i] != unlisted) {
        changes += fmt::format("      policy.{} = {};\n", field, knob.literal((*policy)[i]));
      }
    }
  }
  return fmt::format(
      R"(struct {} {{
  {}
  __host__ __device__ constexpr {} operator()(cuda::compute_capability cc) const {{
    auto policy = {}{{}}(cc);
{}    return policy;
  }}
}};
)",
      name, fmt::join(code.call.types, "\n  "), code.space.policy_type, code.space.cubs_selector,
      policy
          ? concat("    if (cc == ", capability_of(code.architecture), ") {\n", changes, "    }\n")
          : "");
}

}  // namespace

Policy SelectorCode::cubs_policy(const Compiler& compiler) const {
  // The algorithm's own header would take three times as long.
  Source source{{space.tuning_header, "cstdint", "cuda/std/functional"},
                concat(selector_of(*this, std::nullopt, "Cubs"), "constexpr auto cubs = Cubs{}(",
                       capability_of(architecture), ");\n")};
  std::ranges::copy_if(call.headers, std::inserter(source.headers, source.headers.end()),
                       [](const std::string& header) { return !header.starts_with("cub/"); });
  std::vector<std::string> expressions;
  for (const Knob& knob : space.knobs) {
    const std::string field = "cubs." + knob.fields.front();
    std::string index;
    for (const std::int64_t value : knob.values) {
      index += fmt::format("{} == {} ? {} : ", field, knob.literal(value), value);
    }
    expressions.push_back(knob.enumerators.empty() ? field : concat(index, unlisted));
  }
  return compiler.evaluate(source, expressions);
}

Source SelectorCode::variant(const std::optional<Policy>& policy) const {
  // Its own header has the environment too. <cuda/execution> would add half to the time.
  Call tuned = call;
  tuned.definitions +=
      concat(two_phase_resource, policy ? selector_of(*this, policy, "Tuned") : "");
  return source_of(tuned, fmt::format(R"(const cudaError_t status = {}({},
      cuda::std::execution::env{{cuda::stream_ref{{stream}}, Scratch{{scratch, &bytes}}{}}});
  if (scratch != nullptr) return status;
  // A call that got past the size has allocated elsewhere, which would be timed with it.
  if (status == cudaSuccess) return cudaErrorNotSupported;
  return status == cudaErrorMemoryAllocation ? cudaSuccess : status;)",
                                      call.function, call.arguments(),
                                      policy ? ", cuda::execution::tune(Tuned{})" : ""));
}

std::string SelectorCode::to_paste(const std::optional<Policy>& policy,
                                   const std::string& name) const {
  std::set<std::string> headers = call.headers;
  headers.insert({"cstdint", "cuda/execution.tune.h", "cuda/memory_pool", "cuda/stream"});
  // Two runs give one name to different selectors, which the linker must not take for one.
  const std::string selector = selector_of(*this, policy, name);
  return fmt::format(R"({}namespace tuned {{ inline namespace policy_{} {{
{}}} }}

// One call in place of two: its scratch comes from the device's pool, which then keeps it.
CubDebugExit({}(
    {},
    cuda::std::execution::env{{cuda::stream_ref{{stream}},
                              cuda::device_default_memory_pool(cuda::stream_ref{{stream}}.device()),
                              cuda::execution::tune(tuned::{}{{}})}}));)",
                     include_lines(headers), digest_of(selector).substr(0, 8), selector,
                     call.function, call.arguments(), name);
}

std::string tuned_header(const std::vector<Tuning>& tunings, const std::string& card) {
  // No line's end may get into a comment.
  const auto plain = [](const std::string& text) {
    return std::regex_replace(text, std::regex(R"([^\w .,:/=>'()-])"), "?");
  };
  std::string text = fmt::format(
      R"({} on an {}.
// A selector changes CUB's policy only in code that is compiled for that card's architecture.
#pragma once

#include <cub/version.cuh>
#if CUB_VERSION < {}
#error "These policies need CCCL 3.5 or later."
#endif
)",
      header_opening, plain(card), first_tunable_cub);
  for (const Tuning& tuning : tunings) {
    if (const std::size_t blank = tuning.code.find("\n\n"); blank != std::string::npos) {
      text += fmt::format(
          "\n// {}\n// With CUB {}, {}.\n{}\n#if 0  // The call to paste.\n{}\n#endif\n",
          plain(tuning.name), plain(tuning.cub_version), plain(tuning.verdict()),
          tuning.code.substr(0, blank), tuning.code.substr(blank + 2));
    }
  }
  return text;
}

}  // namespace cubscope
