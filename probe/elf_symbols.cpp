#include "probe/elf_symbols.hpp"

#include <elf.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

namespace cubscope {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const std::string& path) : file_(path, std::ios::binary) {
    std::error_code gone;
    const std::uintmax_t bytes = std::filesystem::file_size(path, gone);
    bytes_ = gone ? 0 : bytes;
  }

  /// Empty unless they are all within the file.
  template <class T>
  std::vector<T> read(std::uint64_t offset, std::uint64_t count) {
    std::vector<T> items(offset <= bytes_ && count <= (bytes_ - offset) / sizeof(T) ? count : 0);
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(reinterpret_cast<char*>(items.data()),
               static_cast<std::streamsize>(items.size() * sizeof(T)));
    return items;
  }

  std::string name(const Elf64_Shdr& strings, std::uint64_t index) {
    std::string text;
    file_.clear();
    std::getline(file_.seekg(static_cast<std::streamoff>(strings.sh_offset + index)), text, '\0');
    return text;
  }

 private:
  std::ifstream file_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

ModuleSymbols read_symbols(const std::string& module, const std::set<std::uint64_t>& addresses) {
  ElfFile file(module);
  const std::vector<Elf64_Ehdr> header = file.read<Elf64_Ehdr>(0, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0 ||
      header[0].e_ident[EI_CLASS] != ELFCLASS64) {
    return {};
  }
  ModuleSymbols found;
  const auto sections = file.read<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (header[0].e_shstrndx < sections.size()) {
      const std::string name = file.name(sections[header[0].e_shstrndx], section.sh_name);
      found.may_have_lines |= name.ends_with("debug_line") || name == ".gnu_debuglink";
    }
    if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) ||
        section.sh_link >= sections.size()) {
      continue;
    }
    for (const Elf64_Sym& symbol :
         file.read<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
      for (auto inside = addresses.lower_bound(symbol.st_value);
           ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && inside != addresses.end() &&
           *inside - symbol.st_value < symbol.st_size;
           ++inside) {
        found.functions[*inside] = file.name(sections[section.sh_link], symbol.st_name);
      }
    }
  }
  return found;
}

}  // namespace cubscope
