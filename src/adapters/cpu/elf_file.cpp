#include "adapters/cpu/elf_file.hpp"

#include "adapters/common/failure.hpp"
#include "support/processor.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <optional>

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

bytes contents_of(bytes binary, const Elf64_Shdr& section) {
  return part(binary, section.sh_offset, section.sh_size);
}

void add_exports(bytes symbols, bytes strings, std::vector<elf_symbol>& found) {
  for (std::size_t number = 0; number < symbols.size() / sizeof(Elf64_Sym); ++number) {
    const auto symbol = element<Elf64_Sym>(symbols, number);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (symbol.st_shndx != SHN_UNDEF && (type == STT_OBJECT || type == STT_FUNC))
      found.push_back({text_at(strings, symbol.st_name), symbol.st_size, type == STT_FUNC});
  }
}

/// Each entry is a function's address, and its frame's size in LEB128.
std::uint64_t sum_of_stack_sizes(bytes entries) {
  std::uint64_t sum = 0;
  for (std::size_t at = sizeof(Elf64_Addr); at < entries.size(); at += sizeof(Elf64_Addr))
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto digit = element<std::uint8_t>(entries, at++);
      sum += std::uint64_t{digit % 128U} << shift;
      if (digit < 128) break;
    }
  return sum;
}

} // namespace

elf_file::elf_file(bytes binary) {
  if (binary.size() < SELFMAG || std::memcmp(binary.data(), ELFMAG, SELFMAG) != 0)
    refuse("not an ELF file");
  const auto header = element<Elf64_Ehdr>(binary, 0);
  if (header.e_type != ET_DYN || header.e_machine != processor::elf_machine())
    refuse(concat("not a shared object for ", processor::family()));

  std::optional<std::uint64_t> stated;
  const bytes sections = part(binary, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const auto section_at = [&](std::size_t index) {
    return contents_of(binary, element<Elf64_Shdr>(sections, index));
  };
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = element<Elf64_Shdr>(sections, index);
    if (section.sh_type == SHT_DYNSYM)
      add_exports(section_at(index), section_at(section.sh_link), symbols);
    else if (text_at(section_at(header.e_shstrndx), section.sh_name) == ".stack_sizes")
      stated = stated.value_or(0) + sum_of_stack_sizes(section_at(index));
  }

  frame_bytes = stated.value_or(0);
  const bytes segments = part(binary, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = element<Elf64_Phdr>(segments, index);
    if (segment.p_type != PT_LOAD) continue;
    const bytes loaded = part(binary, segment.p_offset, segment.p_filesz);
    if (!stated && (segment.p_flags & PF_X) != 0) frame_bytes += processor::frame_bytes_in(loaded);
  }
}

} // namespace falx::cpu
