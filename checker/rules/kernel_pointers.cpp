#include "checker/rules/kernel_pointers.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <span>

#include "probe/type_names.hpp"

namespace cubscope {
namespace {

/// What is inside a struct, or passed to a kernel of C, has no type that can be read from the name.
Access::Kind access_through(std::string_view type) {
  if (!pointee_of(type)) {
    return Access::Kind::either;
  }
  const std::string_view pointee = type.substr(0, type.find_last_not_of("*> ") + 1);
  return pointee.ends_with(" const") || type.find(" const*") != std::string_view::npos
             ? Access::Kind::read
             : Access::Kind::write;
}

}  // namespace

KernelPointers::KernelPointers(const std::string& symbol,
                               const std::vector<std::size_t>& parameter_sizes) {
  const std::string function = demangled(symbol);
  description_ = "the kernel " + plain_function_name(function);
  const std::vector<std::string_view> types = parse_template_function(function).parameters;
  for (std::size_t i = 0; i < parameter_sizes.size(); ++i) {
    const Access::Kind kind =
        types.size() == parameter_sizes.size() ? access_through(types[i]) : Access::Kind::either;
    // Enough for a struct of a few dozen arrays.
    const std::size_t bytes = std::min<std::size_t>(parameter_sizes[i], 512);
    for (std::size_t offset = 0; offset + sizeof(void*) <= bytes; offset += sizeof(void*)) {
      words_.push_back({i, offset, kind});
    }
  }
}

std::vector<Access> KernelPointers::accesses(void* const* parameters) const {
  // Below lie counts and flags, and above lies no address of a program.
  constexpr std::uintptr_t lowest = std::uintptr_t{1} << 32;
  constexpr std::uintptr_t highest = std::uintptr_t{1} << 57;
  std::vector<Access> found;
  for (const Word& word : parameters != nullptr ? std::span(words_) : std::span<const Word>()) {
    std::uintptr_t value = 0;
    std::memcpy(&value, static_cast<const char*>(parameters[word.parameter]) + word.offset,
                sizeof(value));
    if (lowest <= value && value < highest) {
      found.push_back({value, value + 1, word.kind, "", found.empty() ? 0 : found.back().begin});
    }
  }
  // A kernel writes something, but many leave out the const on what they only read.
  const auto may_write = [](const Access& access) { return access.kind != Access::Kind::read; };
  if (std::ranges::count_if(found, may_write) > 1) {
    for (Access& access : found | std::views::filter(may_write)) {
      access.kind = Access::Kind::either;
    }
  }
  return found;
}

}  // namespace cubscope
