#include "probe/debug_info.hpp"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <vector>

namespace cubscope {
namespace {

namespace fs = std::filesystem;

bool has_checksum(const fs::path& path, std::uint32_t checksum) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(1 << 16);
  boost::crc_32_type crc;
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() != 0) {
    crc.process_bytes(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  return file.is_open() && crc.checksum() == checksum;
}

/// libdw's standard search ends by asking the servers in DEBUGINFOD_URLS, which may take minutes.
int find_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                    const char* file, const char* link, GElf_Word checksum, char** found) {
  const int by_id =
      dwfl_build_id_find_debuginfo(module, data, name, base, file, link, checksum, found);
  if (by_id >= 0 || link == nullptr) {
    return by_id;
  }
  const fs::path folder = fs::path(name).parent_path();
  for (const fs::path& place :
       {folder, folder / ".debug", "/usr/lib/debug" / folder.relative_path()}) {
    if (has_checksum(place / link, checksum)) {
      return open((place / link).c_str(), O_RDONLY | O_CLOEXEC);
    }
  }
  return -1;
}

}  // namespace

void visit_module(const std::string& path, const std::function<void(Dwfl_Module*)>& visit) {
  static constexpr Dwfl_Callbacks callbacks{.find_debuginfo = find_debug_file};
  const std::unique_ptr<Dwfl, decltype(&dwfl_end)> session(dwfl_begin(&callbacks), dwfl_end);
  // libdw takes the descriptor. Its own would be inherited by a child of the user's.
  const int file = session ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) {
    return;
  }
  // With a base of zero, addresses are as the file counts them.
  Dwfl_Module* module = dwfl_report_elf(session.get(), path.c_str(), path.c_str(), file, 0, true);
  if (module == nullptr) {
    close(file);
  } else if (dwfl_report_end(session.get(), nullptr, nullptr) == 0) {
    visit(module);
  }
}

void for_each_unit(
    Dwfl_Module* module,
    const std::function<void(Dwarf_Die root, Dwarf_Die tree, Dwarf_Addr bias)>& visit) {
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = dwfl_module_getdwarf(module, &bias);
  Dwarf_Die root;
  Dwarf_Die split;
  std::uint8_t type = 0;
  for (Dwarf_CU* unit = nullptr; dwarf != nullptr && dwarf_get_units(dwarf, unit, &unit, nullptr,
                                                                     &type, &root, &split) == 0;) {
    // Without its .dwo file, a unit cannot tell the line of a call from that of what was inlined.
    if (type == DW_UT_compile || (type == DW_UT_skeleton && split.cu != nullptr)) {
      visit(root, type == DW_UT_compile ? root : split, bias);
    }
  }
}

void for_each_entry(Dwarf_Die tree, const std::function<void(Dwarf_Die&)>& visit) {
  for (std::vector<Dwarf_Die> pending{tree}; !pending.empty();) {
    Dwarf_Die die = pending.back();
    pending.pop_back();
    visit(die);
    Dwarf_Die child;
    for (int end = dwarf_child(&die, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
      pending.push_back(child);
    }
  }
}

}  // namespace cubscope
