#include "probe/type_layouts.hpp"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "probe/debug_info.hpp"
#include "probe/type_names.hpp"

namespace cubscope {
namespace {

constexpr std::uint32_t widest_alignment = 16;

std::optional<Dwarf_Die> type_of(Dwarf_Die& die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  return dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) != nullptr
             ? std::optional(type)
             : std::nullopt;
}

bool is_class(Dwarf_Die& die) {
  const int tag = dwarf_tag(&die);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/// DWARF states it only where `alignas` does.
Dwarf_Word alignment_of(Dwarf_Die die, int depth = 0) {
  constexpr int deepest = 64;
  Dwarf_Attribute attribute;
  Dwarf_Word found = 1;
  if (depth > deepest ||
      dwarf_formudata(dwarf_attr(&die, DW_AT_alignment, &attribute), &found) == 0) {
    return found;
  }
  if (const int tag = dwarf_tag(&die); tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
                                       tag == DW_TAG_rvalue_reference_type ||
                                       tag == DW_TAG_ptr_to_member_type) {
    return alignof(void*);
  }
  if (!is_class(die)) {
    const int bytes = dwarf_bytesize(&die);
    const std::optional<Dwarf_Die> type = type_of(die);
    return type && (bytes <= 0 || dwarf_tag(&die) == DW_TAG_member)
               ? alignment_of(*type, depth + 1)
               : static_cast<Dwarf_Word>(std::max(bytes, 1));
  }
  Dwarf_Die part;
  for (int end = dwarf_child(&die, &part); end == 0; end = dwarf_siblingof(&part, &part)) {
    const bool is_field =
        dwarf_tag(&part) == DW_TAG_member && dwarf_hasattr(&part, DW_AT_declaration) == 0;
    if (is_field || dwarf_tag(&part) == DW_TAG_inheritance) {
      found = std::max(found, alignment_of(part, depth + 1));
    }
  }
  return found;
}

/// The type that a mangled name would call so, if this entry is one. A typedef names only a type
/// that has no name of its own.
std::optional<Dwarf_Die> type_named(Dwarf_Die& die, std::string_view name) {
  const int tag = dwarf_tag(&die);
  const bool is_type = is_class(die) || tag == DW_TAG_enumeration_type || tag == DW_TAG_base_type;
  const char* own = is_type || tag == DW_TAG_typedef ? dwarf_diename(&die) : nullptr;
  if (const std::string_view text = own != nullptr ? own : "";
      text.substr(0, text.find('<')) != name) {
    return std::nullopt;
  }
  std::optional<Dwarf_Die> type = is_type ? die : type_of(die);
  return type && (is_type || dwarf_diename(&*type) == nullptr) ? type : std::nullopt;
}

/// Of no bytes if it is only declared.
TypeLayout layout_of(Dwarf_Die type) {
  const auto bytes = static_cast<std::uint32_t>(std::max(dwarf_bytesize(&type), 0));
  // A packed type's size shows that its members' alignment does not hold.
  const int allowed = std::countr_zero(bytes | widest_alignment);
  return {bytes, 1U << std::min(allowed, std::countr_zero(alignment_of(type)))};
}

}  // namespace

std::optional<TypeLayout> layout_of_builtin(std::string_view type) {
  if (const std::optional<KeyType> number = key_type_named(type)) {
    const auto bytes = static_cast<std::uint32_t>(byte_width(*number));
    return TypeLayout{bytes, bytes};
  }
  constexpr auto components = std::to_array<std::pair<std::string_view, std::uint32_t>>({
      {"char", 1},
      {"uchar", 1},
      {"short", 2},
      {"ushort", 2},
      {"int", 4},
      {"uint", 4},
      {"long", 8},
      {"ulong", 8},
      {"longlong", 8},
      {"ulonglong", 8},
      {"float", 4},
      {"double", 8},
  });
  for (const auto& [component, bytes] : components) {
    for (const std::uint32_t count : {1U, 2U, 3U, 4U}) {
      if (type == concat(component, count)) {
        return TypeLayout{count * bytes,
                          count == 3 ? bytes : std::min(count * bytes, widest_alignment)};
      }
    }
  }
  return std::nullopt;
}

std::optional<TypeLayout> layout_in_debug_info(std::string_view name,
                                               const std::vector<SourceFrame>& frames) {
  std::map<std::string, std::vector<std::uint64_t>> addresses;
  for (const SourceFrame& frame : frames) {
    if (frame.line != 0) {
      addresses[frame.module].push_back(frame.address);
    }
  }
  std::vector<TypeLayout> layouts;
  const auto add_if_named = [&](Dwarf_Die& die) {
    if (const std::optional<Dwarf_Die> type = type_named(die, name)) {
      layouts.push_back(layout_of(*type));
    }
  };
  for (const auto& in_module : addresses) {
    visit_module(in_module.first, [&](Dwfl_Module* module) {
      for_each_unit(module, [&](Dwarf_Die root, Dwarf_Die tree, Dwarf_Addr bias) {
        const auto holds = [&](std::uint64_t address) {
          return dwarf_haspc(&root, address - bias) == 1;
        };
        if (std::ranges::any_of(in_module.second, holds)) {
          const std::size_t before = layouts.size();
          for_each_entry(tree, add_if_named);
          // As with -g1. Another unit's type of that name need not be this one's.
          if (layouts.size() == before) {
            layouts.emplace_back();
          }
        }
      });
    });
  }
  const bool agree = !layouts.empty() &&
                     std::cmp_equal(std::ranges::count(layouts, layouts.front()), layouts.size());
  return agree && layouts.front().bytes != 0 ? std::optional(layouts.front()) : std::nullopt;
}

}  // namespace cubscope
