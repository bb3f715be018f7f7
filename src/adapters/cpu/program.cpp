#include "adapters/cpu/program.hpp"

#include "adapters/cpu/context.hpp"
#include "adapters/cpu/device.hpp"

#include <algorithm>

namespace falx::cpu {
namespace {

using adapter::failure;

bool is_kernel(const elf_symbol& symbol) {
  return !symbol.is_function && symbol.size == sizeof(abi::cpu_kernel);
}

} // namespace

void program::load() {
  elf_file file(binaries.front());
  symbols_ = std::move(file.symbols);
  frame_bytes_ = file.frame_bytes;
  const std::vector<std::string> names = kernel_names();
  code_ = std::make_unique<loaded_code>(symbols_.size(), binaries.front(),
                                        names.empty() ? "falx" : names.front());
}

void program::destroy() noexcept {
  if (code_) static_cast<context&>(*home).retire(std::move(code_));
  delete this;
}

std::size_t program::index_of(std::string_view name) const {
  return std::find_if(symbols_.begin(), symbols_.end(),
                      [&](const elf_symbol& symbol) { return symbol.name == name; }) -
         symbols_.begin();
}

std::vector<std::string> program::kernel_names() {
  std::vector<std::string> names;
  for (const elf_symbol& symbol : symbols_)
    if (is_kernel(symbol)) names.push_back(symbol.name);
  return names;
}

adapter::ref<adapter::kernel> program::make_kernel(const char* name) {
  const std::size_t index = index_of(name);
  if (index == symbols_.size() || !is_kernel(symbols_[index]))
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_NAME, "the program has no kernel ", name);
  const auto* code = code_->binary.find<const abi::cpu_kernel>(name);
  if (!code || code->abi_version != abi::version || code->lanes == 0 || !code->run)
    throw failure(UR_RESULT_ERROR_INVALID_BINARY, name, " was not compiled for this release");
  return adapter::make<kernel>(*this, name, *code, code_->histories[index], frame_bytes_);
}

std::span<std::byte> program::global_variable(adapter::device&, const char* name) {
  const std::size_t index = index_of(name);
  if (index == symbols_.size() || symbols_[index].is_function)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the program has no variable ", name);
  return {code_->binary.find<std::byte>(name), symbols_[index].size};
}

void* program::function_address(adapter::device&, const char* name) {
  if (index_of(name) == symbols_.size())
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_NAME, "the program has no function ", name);
  if (!symbols_[index_of(name)].is_function)
    throw failure(UR_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE, name, " cannot be called");
  return code_->binary.find<void>(name);
}

adapter::kernel_facts kernel::facts(adapter::device&) {
  return {.max_group_size = device::max_group_size,
          .preferred_group_multiple = code.lanes,
          .sub_group_size = std::max(code.sub_group_size, 1U),
          .local_bytes = code.static_local_bytes,
          .private_bytes = code.item_bytes,
          .best_group_size = 256};
}

launch_task prepare_launch(const adapter::launch_operation& operation) {
  const kernel& subject = static_cast<kernel&>(*operation.code);
  const abi::launch_block& block = *operation.block;
  if (const adapter::standard_launch* standard = operation.standard) {
    if (standard->global_offset != decltype(standard->global_offset){})
      adapter::unsupported("global offsets");
    if (standard->cooperative) adapter::unsupported("cooperative launches");
  }
  if (const std::uint64_t local = subject.code.static_local_bytes + block.local_bytes;
      local > device::local_bytes)
    throw failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, "the kernel needs ", local,
                  " bytes of local memory, and the device has ", device::local_bytes);
  if (std::uint64_t items = 0;
      __builtin_mul_overflow(block.global_size[0], block.global_size[1], &items) ||
      __builtin_mul_overflow(items, block.global_size[2], &items))
    throw failure(UR_RESULT_ERROR_INVALID_WORK_ITEM_SIZE,
                  "a launch has fewer than 2^64 work-items");
  return {&subject.code, &subject.history, operation.closure, block, subject.frame_bytes};
}

} // namespace falx::cpu
