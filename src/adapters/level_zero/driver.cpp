#include "adapters/level_zero/driver.hpp"

#include "abi/launch.hpp"
#include "adapters/spirv/errors.hpp"

#include <array>

namespace falx::adapter::level_zero {
namespace {

#define FALX_MAPPED(status, result)                                                                \
  spirv::known_error {                                                                             \
    ZE_RESULT_ERROR_##status, "ZE_RESULT_ERROR_" #status, UR_RESULT_ERROR_##result                 \
  }
#define FALX_ALIKE(status) FALX_MAPPED(status, status)
constexpr std::array known_errors{
    FALX_ALIKE(DEVICE_LOST),
    FALX_ALIKE(OUT_OF_HOST_MEMORY),
    FALX_ALIKE(OUT_OF_DEVICE_MEMORY),
    FALX_ALIKE(UNSUPPORTED_FEATURE),
    FALX_ALIKE(UNSUPPORTED_ALIGNMENT),
    FALX_ALIKE(INVALID_ARGUMENT),
    FALX_ALIKE(INVALID_SIZE),
    FALX_ALIKE(INVALID_KERNEL_NAME),
    FALX_ALIKE(INVALID_KERNEL_ARGUMENT_INDEX),
    FALX_ALIKE(INVALID_KERNEL_ARGUMENT_SIZE),
    FALX_MAPPED(UNSUPPORTED_SIZE, INVALID_USM_SIZE),
    FALX_MAPPED(MODULE_BUILD_FAILURE, PROGRAM_BUILD_FAILURE),
    FALX_MAPPED(INVALID_NATIVE_BINARY, INVALID_BINARY),
    FALX_MAPPED(INVALID_GROUP_SIZE_DIMENSION, INVALID_WORK_GROUP_SIZE),
};

} // namespace

void check(ze_result_t status, const char* call) {
  if (status != ZE_RESULT_SUCCESS) spirv::fail_call(call, status, known_errors);
}

std::shared_ptr<void> allocate_visible(ze_context_handle_t context, std::size_t size) {
  const ze_host_mem_alloc_desc_t description{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  void* memory = nullptr;
  FALX_ZE(zeMemAllocHost, context, &description, size, abi::max_alignment, &memory);
  return {memory, [context](void* block) { FALX_ZE_TRY(zeMemFree, context, block); }};
}

} // namespace falx::adapter::level_zero
