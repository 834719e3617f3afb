#pragma once

#include <elfutils/libdwfl.h>

#include <functional>
#include <string>

// Opens a module's symbols and debug information with libdw. It asks no server.

namespace cubscope {

/// Nothing is visited if the file cannot be read. Addresses are as the file counts them.
void visit_module(const std::string& path, const std::function<void(Dwfl_Module*)>& visit);

/// `tree` is `root` itself, unless the unit was split off into a .dwo file.
void for_each_unit(
    Dwfl_Module* module,
    const std::function<void(Dwarf_Die root, Dwarf_Die tree, Dwarf_Addr bias)>& visit);

/// Parents come before their children.
void for_each_entry(Dwarf_Die tree, const std::function<void(Dwarf_Die&)>& visit);

}  // namespace cubscope
