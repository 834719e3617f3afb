#include "probe/framework_call.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "probe/attribution.hpp"
#include "probe/kernel_names.hpp"
#include "probe/python_stacks.hpp"

namespace cubscope {
namespace {

using Operator = FrameworkCall::Operator;

/// "sort_stable" for the dispatcher's `at::_ops::sort_stable::call`. A boxed call, as from
/// `torch.ops` or from `enable()`, has only the kernel's frame, which may be a template's argument.
std::string_view operator_in(std::string_view symbol, const std::vector<std::string_view>& name) {
  for (const std::string_view overload : {"sort_stable", "topk"}) {
    const std::string kernel = concat("wrapper_CUDA_", overload);
    if (symbol.find(concat(kernel.size(), kernel)) != std::string_view::npos) {
      return overload;
    }
  }
  return name.size() == 4 && name[0] == "at" && name[1] == "_ops" ? name[2] : "";
}

Operator kind_of(std::string_view overload) {
  const std::string_view name = overload.substr(0, overload.find('_'));
  if (name == "topk") {
    return Operator::topk;
  }
  return name == "sort" || name == "argsort" || name == "msort" ? Operator::sort : Operator::other;
}

std::string function_bound_by(std::string_view binder) {
  constexpr std::string_view prefix = "THPVariable_";
  if (!binder.starts_with(prefix)) {
    return "";
  }
  const std::string_view name = binder.substr(prefix.size());
  return name == "getitem" || name == "setitem" ? concat("torch.Tensor.__", name, "__")
                                                : concat("torch.", name);
}

/// Only the frames below the interpreter's are those of this call.
void read_torchs_frames(FrameworkCall& call, std::span<const SourceFrame> native) {
  std::string_view outermost;
  bool is_below_python = true;
  for (const SourceFrame& frame : native) {
    const std::vector<std::string_view> name = name_parts(frame.symbol);
    is_below_python &= !is_python_module(frame.module);
    call.is_backward |=
        name.size() > 3 && name[0] == "torch" && name[1] == "autograd" && name[2] == "Engine";
    if (!is_below_python) {
      continue;
    }
    if (const std::string_view overload = operator_in(frame.symbol, name); !overload.empty()) {
      outermost = overload;
      if (call.within != Operator::topk) {
        call.within = kind_of(overload) != Operator::other ? kind_of(overload) : call.within;
        call.can_be_rerouted |= overload == "sort_stable" || overload == "topk";
      }
    } else if (call.function.empty() && !name.empty() && !outermost.empty()) {
      call.function = function_bound_by(name.back());
    }
  }
  if (call.function.empty() && kind_of(outermost) != Operator::other) {
    call.function = concat("torch.", outermost.substr(0, outermost.find('_')));
  } else if (call.function.empty() && !outermost.empty()) {
    call.function = concat("aten::", outermost);
  }
}

bool is_cupys(const CodePlace& frame) {
  return !is_users_python(frame.file) && frame.file.find("/cupy/") != std::string::npos;
}

}  // namespace

FrameworkCall framework_call_of(std::span<const SourceFrame> native,
                                std::span<const CodePlace> python) {
  FrameworkCall call;
  read_torchs_frames(call, native);
  // CuPy's functions are written in Python, and its arrays' methods leave no frame.
  const auto caller = std::ranges::find_if_not(python, is_cupys);
  if (caller != python.begin() && caller != python.end() && call.function.empty()) {
    const bool is_at_top = caller[-1].file.find("/cupy/_") != std::string::npos;
    call.function = is_at_top ? "cupy." + caller[-1].function : "";
  }
  for (const CodePlace& frame : python) {
    // The depth of a recursion makes no new site.
    if (is_users_python(frame.file) && std::ranges::count(call.lines, frame) == 0) {
      call.lines.push_back(frame);
    }
  }
  if (caller != python.end() && !is_users_python(caller->file)) {
    call.in_package = *caller;
  }
  if (call.lines.empty() && !python.empty()) {
    call.lines = {call.in_package.value_or(python.back())};
  }
  return call;
}

}  // namespace cubscope
