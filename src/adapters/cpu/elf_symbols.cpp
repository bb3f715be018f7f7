#include "adapters/cpu/elf_symbols.hpp"

#include "adapters/common/failure.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

namespace falx::cpu {
namespace {

using bytes = std::span<const std::uint8_t>;

[[noreturn]] void refuse(std::string_view why) {
  throw adapter::failure(UR_RESULT_ERROR_INVALID_BINARY, "the CPU program is ", why);
}

bytes part(bytes whole, std::uint64_t offset, std::uint64_t size) {
  if (offset > whole.size() || size > whole.size() - offset) refuse("cut short or damaged");
  return whole.subspan(offset, size);
}

template <class T> T element(bytes table, std::size_t index) {
  T value;
  std::memcpy(&value, part(table, index * sizeof(T), sizeof(T)).data(), sizeof(T));
  return value;
}

std::string text_at(bytes strings, std::size_t offset) {
  const auto first = part(strings, offset, 0).begin();
  return {first, std::find(first, strings.end(), 0)};
}

} // namespace

std::vector<elf_symbol> exported_symbols(bytes binary) {
  if (binary.size() < SELFMAG || std::memcmp(binary.data(), ELFMAG, SELFMAG) != 0)
    refuse("not an ELF file");
  const auto header = element<Elf64_Ehdr>(binary, 0);
  if (header.e_type != ET_DYN || header.e_machine != EM_X86_64)
    refuse("not a shared object for x86-64");

  const bytes segments = part(binary, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = element<Elf64_Phdr>(segments, index);
    if (segment.p_type == PT_LOAD) part(binary, segment.p_offset, segment.p_filesz);
  }

  std::vector<elf_symbol> found;
  const bytes sections = part(binary, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = element<Elf64_Shdr>(sections, index);
    if (section.sh_type != SHT_DYNSYM) continue;
    const auto names = element<Elf64_Shdr>(sections, section.sh_link);
    const bytes strings = part(binary, names.sh_offset, names.sh_size);
    const bytes symbols = part(binary, section.sh_offset, section.sh_size);
    for (std::size_t number = 0; number < symbols.size() / sizeof(Elf64_Sym); ++number) {
      const auto symbol = element<Elf64_Sym>(symbols, number);
      const int type = ELF64_ST_TYPE(symbol.st_info);
      if (symbol.st_shndx != SHN_UNDEF && (type == STT_OBJECT || type == STT_FUNC))
        found.push_back({text_at(strings, symbol.st_name), symbol.st_size, type == STT_FUNC});
    }
  }
  return found;
}

} // namespace falx::cpu
