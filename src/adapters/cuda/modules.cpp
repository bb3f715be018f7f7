// The binding's programs: PTX becomes a cubin, and a cubin becomes a module.
#include "adapters/cuda/library.hpp"
#include "adapters/cuda_hip/driver.hpp"
#include "support/exit_handlers.hpp"

#include <atomic>
#include <memory>

namespace falx::adapter::cuda_hip::driver {

using namespace cuda;

namespace {

constexpr std::string_view elf_magic = "\177ELF";
constexpr std::string_view fatbin_magic = "\x50\xed\x55\xba";

struct link_deleter {
  void operator()(link_handle link) const { cuLinkDestroy.attempt(link); }
};

/// The driver loads its compiler when it first needs it. That would shut down before the
/// destructors of the program's global objects, which may still launch new kernels.
void keep_compiler_to_the_end() {
  postpone_exit_handlers("libnvidia-ptxjitcompiler.so");
  dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_NODELETE);
}

std::vector<std::uint8_t> assemble_ptx(const std::string& ptx) {
  // No lock: a library's constructor, which holds the dynamic linker's, may be compiling too.
  static std::atomic<bool> kept = false;
  if (!kept) keep_compiler_to_the_end();
  kept = true;
  char log[8192] = {};
  const auto as_value = [](std::uintptr_t number) { return reinterpret_cast<void*>(number); };
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                   CU_JIT_GENERATE_LINE_INFO};
  void* values[] = {log, as_value(sizeof log - 1), as_value(ptx.find(".file") != ptx.npos)};
  link_handle link = nullptr;
  cuLinkCreate_v2(std::size(options), options, values, &link);
  const std::unique_ptr<opaque_link, link_deleter> owner(link);
  void* cubin = nullptr;
  std::size_t size = 0;
  try {
    cuLinkAddData_v2(link, CU_JIT_INPUT_PTX, ptx.c_str(), ptx.size() + 1, "kernel.ptx", 0, nullptr,
                     nullptr);
    cuLinkComplete(link, &cubin, &size);
  } catch (const failure& cause) {
    failure with_log(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE, cause.what(), "\n", trim(log));
    with_log.driver_code = cause.driver_code;
    throw failure(with_log);
  }
  const auto* bytes = static_cast<const std::uint8_t*>(cubin);
  return {bytes, bytes + size};
}

} // namespace

std::optional<std::vector<std::uint8_t>> assemble(std::span<const std::uint8_t> binary) {
  const std::string_view bytes(reinterpret_cast<const char*>(binary.data()), binary.size());
  if (bytes.starts_with(elf_magic) || bytes.starts_with(fatbin_magic)) return std::nullopt;
  return assemble_ptx(std::string(bytes.substr(0, bytes.find('\0'))));
}

module_handle load(std::span<const std::uint8_t> machine_code) {
  module_handle loaded = nullptr;
  cuModuleLoadData(&loaded, machine_code.data());
  return loaded;
}

void destroy(module_handle loaded) noexcept { cuModuleUnload.attempt(loaded); }

std::vector<function_handle> functions(module_handle loaded) {
  unsigned count = 0;
  cuModuleGetFunctionCount(&count, loaded);
  std::vector<function_handle> all(count);
  if (count > 0) cuModuleEnumerateFunctions(all.data(), count, loaded);
  return all;
}

function_handle find_function(module_handle loaded, const char* name) {
  function_handle found = nullptr;
  return cuModuleGetFunction.unless(CUDA_ERROR_NOT_FOUND, &found, loaded, name) ? found : nullptr;
}

std::span<std::byte> find_variable(module_handle loaded, const char* name) {
  void* address = nullptr;
  std::size_t size = 0;
  if (!cuModuleGetGlobal_v2.unless(CUDA_ERROR_NOT_FOUND, &address, &size, loaded, name)) return {};
  return {static_cast<std::byte*>(address), size};
}

std::string name(function_handle function) {
  const char* text = nullptr;
  cuFuncGetName(&text, function);
  return text;
}

function_facts describe(function_handle function) {
  const auto attribute = [function](int which) -> std::uint32_t {
    int value = 0;
    cuFuncGetAttribute(&value, which, function);
    return value;
  };
  return {.max_group_size = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          .static_local_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          .dynamic_local_bytes = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
          .private_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
          .registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)};
}

std::optional<std::vector<std::size_t>> parameter_sizes(function_handle function) {
  for (std::vector<std::size_t> sizes;;) {
    std::size_t offset = 0;
    std::size_t size = 0;
    const int result = cuFuncGetParamInfo.attempt(function, sizes.size(), &offset, &size);
    if (result == absent_function) return std::nullopt;
    if (result == CUDA_ERROR_INVALID_VALUE) return sizes;
    cuFuncGetParamInfo.check(result);
    sizes.push_back(size);
  }
}

void allow_local_bytes(function_handle function, std::uint32_t dynamic_bytes) {
  cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic_bytes);
}

std::uint32_t groups_per_unit(function_handle function, std::uint32_t group_size,
                              std::size_t local_bytes) {
  int groups = 0;
  cuOccupancyMaxActiveBlocksPerMultiprocessor(&groups, function, group_size, local_bytes);
  return groups;
}

} // namespace falx::adapter::cuda_hip::driver
