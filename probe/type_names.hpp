#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/key_type.hpp"

// Takes apart the C++ names that the demangler writes.

namespace cubscope {

/// The symbol itself if it is not mangled, or is too long for the demangler.
std::string demangled(const std::string& symbol);

/// The parts between the `separator`s that are outside all brackets.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator);

/// "ns::Grid::update", without return type, template arguments and parameters.
std::string plain_function_name(std::string_view function);

/// Of "void ns::kernel<A, B>(C, D)".
struct TemplateFunction {
  std::vector<std::string_view> template_arguments;
  std::vector<std::string_view> parameters;
};

TemplateFunction parse_template_function(std::string_view function);

/// "device_ptr" for "thrust::device_ptr<int>".
std::string_view class_name_of(std::string_view type);

/// Empty if it has none.
std::string_view first_template_argument(std::string_view type);

/// What it points at, if `type` is a pointer or one of Thrust's wrappers of nothing but one.
std::optional<std::string_view> pointee_of(std::string_view type);

std::optional<KeyType> key_type_named(std::string_view type);

}  // namespace cubscope
