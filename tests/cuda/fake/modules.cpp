// Modules, and the few kernels that the fake can run. Its "cubin" is the text behind an ELF magic.
#include "abi/launch.hpp"
#include "cuda/fake/state.hpp"

#include <algorithm>
#include <cstring>

namespace {

using arguments = std::vector<std::vector<std::byte>>;

template <class T> T read(const std::vector<std::byte>& bytes, std::size_t offset = 0) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bytes.at(offset), sizeof value);
  return value;
}

void add(int* to, int amount, std::size_t count) {
  auto* const values = reinterpret_cast<int*>(reach(to, count * sizeof *to));
  for (std::size_t index = 0; index < count; ++index) values[index] += amount;
}

void stamp(void* slot) {
  const std::uint64_t now = device_time();
  std::memcpy(reach(slot, sizeof now), &now, sizeof now);
}

struct known_kernel {
  std::string name;
  std::vector<std::size_t> parameter_sizes;
  void (*run)(const arguments&, std::size_t threads);
};

std::vector<known_kernel> known_kernels() {
  constexpr std::size_t block = sizeof(falx::abi::launch_block);
  const auto add_to_range = [](const arguments& given, std::size_t) {
    add(read<int*>(given[1]), read<int>(given[1], 8),
        read<falx::abi::launch_block>(given[0]).global_size[0]);
  };
  return {{"add", {block, 12}, add_to_range},
          // As the releases shipped it, with the launch block that their PTX declares.
          {"_ZN4falx3addEv", {96, 12}, add_to_range},
          {"stamp_and_add",
           {block, 12, 8},
           [](const arguments& given, std::size_t) {
             if (void* slot = read<void*>(given[2])) stamp(slot);
             add(read<int*>(given[1]), read<int>(given[1], 8),
                 read<falx::abi::launch_block>(given[0]).global_size[0]);
           }},
          {"add_from_memory",
           {block, 8},
           [](const arguments& given, std::size_t threads) {
             const std::byte* first = reach(read<void*>(given[1]), 12);
             const std::vector closure(first, first + 12);
             add(read<int*>(closure), read<int>(closure, 8), threads);
           }},
          {"add_arguments",
           {8, 4},
           [](const arguments& given, std::size_t threads) {
             add(read<int*>(given[0]), read<int>(given[1]), threads);
           }},
          {"falx_stamp",
           {8},
           [](const arguments& given, std::size_t) { stamp(read<void*>(given[0])); }},
          {"fault", {block, 1}, [](const arguments&, std::size_t) { require(false); }}};
}

constexpr std::string_view elf_magic = "\177ELF";
constexpr int max_threads = 512;

} // namespace

struct falx::adapter::cuda_hip::opaque_function : known_kernel {
  int device = current_device();
  int dynamic_local_bytes = 48 << 10;
  /// Each launch and graph node that names the function holds a copy.
  std::shared_ptr<int> users = std::make_shared<int>();
};

struct falx::adapter::cuda_hip::opaque_module : counted {
  std::deque<opaque_function> functions;
};

struct falx::adapter::cuda::opaque_link : counted {
  char* log = nullptr;
  std::string cubin{elf_magic};
};

work falx::test::fake_cuda::prepare_launch(function_handle function, const unsigned* grid,
                                           const unsigned* block, unsigned shared_bytes,
                                           const void* const* values) {
  require(function->device == current_device(), CUDA_ERROR_INVALID_HANDLE);
  const std::size_t group = std::size_t{block[0]} * block[1] * block[2];
  const std::size_t threads = group * grid[0] * grid[1] * grid[2];
  require(threads > 0 && static_cast<int>(shared_bytes) <= function->dynamic_local_bytes);
  require(group <= max_threads, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  arguments copied;
  for (const std::size_t size : function->parameter_sizes) {
    const auto* first = static_cast<const std::byte*>(values[copied.size()]);
    copied.emplace_back(first, first + size);
  }
  return [run = function->run, user = function->users, copied, threads] { run(copied, threads); };
}

int cuLinkCreate_v2(unsigned count, int* options, void** values, link_handle* link) {
  return call(__func__, [&] {
    *link = new opaque_link;
    for (unsigned index = 0; index < count; ++index)
      if (options[index] == CU_JIT_ERROR_LOG_BUFFER)
        (*link)->log = static_cast<char*>(values[index]);
  });
}

int cuLinkAddData_v2(link_handle link, int type, const void* data, std::size_t size, const char*,
                     unsigned, int*, void**) {
  return call(__func__, [&] {
    const auto* text = static_cast<const char*>(data);
    require(type == CU_JIT_INPUT_PTX && text[size - 1] == '\0');
    link->cubin += text;
    if (std::strstr(text, ".entry")) return;
    constexpr char complaint[] = "line 1: no kernel";
    if (link->log) std::ranges::copy(complaint, link->log);
    throw refusal{CUDA_ERROR_INVALID_PTX};
  });
}

int cuLinkComplete(link_handle link, void** cubin, std::size_t* size) {
  return call(__func__, [&] {
    *cubin = link->cubin.data();
    *size = link->cubin.size() + 1;
  });
}

int cuLinkDestroy(link_handle link) {
  return call(__func__, [&] { delete link; });
}

int cuModuleLoadData(module_handle* loaded, const void* image) {
  return call(__func__, [&] {
    const std::string text = static_cast<const char*>(image);
    require(text.starts_with(elf_magic), CUDA_ERROR_INVALID_IMAGE);
    *loaded = new falx::adapter::cuda_hip::opaque_module;
    for (const known_kernel& known : known_kernels())
      if (text.find(".entry " + known.name + "(") != text.npos)
        (*loaded)->functions.push_back({known});
  });
}

int cuModuleUnload(module_handle loaded) {
  return call(__func__, [&] {
    for (const auto& function : loaded->functions)
      if (function.users.use_count() > 1) note("unloads of code in use");
    delete loaded;
  });
}

int cuModuleGetFunction(function_handle* function, module_handle loaded, const char* name) {
  return call(__func__, [&] {
    const auto found = std::ranges::find(loaded->functions, name, &known_kernel::name);
    require(found != loaded->functions.end(), CUDA_ERROR_NOT_FOUND);
    *function = &*found;
  });
}

int cuModuleGetGlobal_v2(void**, std::size_t*, module_handle, const char*) {
  return CUDA_ERROR_NOT_FOUND;
}

int cuModuleGetFunctionCount(unsigned* count, module_handle loaded) {
  return call(__func__, [&] { *count = loaded->functions.size(); });
}

int cuModuleEnumerateFunctions(function_handle* functions, unsigned count, module_handle loaded) {
  return call(__func__, [&] {
    for (unsigned index = 0; index < count; ++index)
      functions[index] = &loaded->functions.at(index);
  });
}

int cuFuncGetName(const char** name, function_handle function) {
  return call(__func__, [&] { *name = function->name.c_str(); });
}

int cuFuncGetParamInfo(function_handle function, std::size_t index, std::size_t*,
                       std::size_t* size) {
  return call(__func__, [&] {
    require(index < function->parameter_sizes.size());
    *size = function->parameter_sizes[index];
  });
}

int cuFuncGetAttribute(int* value, int which, function_handle function) {
  return call(__func__, [&] {
    const std::map<int, int> values{
        {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, max_threads},
        {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 0},
        {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 0},
        {CU_FUNC_ATTRIBUTE_NUM_REGS, 128},
        {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function->dynamic_local_bytes}};
    *value = values.at(which);
  });
}

int cuFuncSetAttribute(function_handle function, int which, int value) {
  return call(__func__, [&] {
    require(which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= int{local_bytes});
    function->dynamic_local_bytes = value;
  });
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* groups, function_handle, int size,
                                                std::size_t) {
  return call(__func__, [&] { *groups = max_threads / size; });
}

int cuLaunchKernelEx(const launch_config* config, function_handle function,
                     const void* const* values, void**) {
  return call(__func__, [&] {
    enqueue(config->stream,
            prepare_launch(function, config->grid, config->block, config->shared_bytes, values));
    if (config->attribute_count == 1 &&
        config->attributes->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
      note("dependent launches");
  });
}
