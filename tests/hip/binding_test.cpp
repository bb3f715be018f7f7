// Compares Falx's declarations of HIP with AMD's.
#include "adapters/hip/api.hpp"
#include "harness/same_passing.hpp"

#if __has_include(<hip/hip_runtime_api.h>)

#define __HIP_PLATFORM_AMD__
// Without its templates, each function has one address.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

TEST(hip_binding, constants_match) {
#define FALX_COMPARE(name, value) EXPECT_EQ(value, static_cast<int>(name)) << #name;
  FALX_HIP_CONSTANTS(FALX_COMPARE)
#undef FALX_COMPARE
}

namespace falx::adapter::hip {

TEST(hip_binding, functions_match) {
#define FALX_COMPARE(name, ...)                                                                    \
  test::expect_same_passing(#name, decltype(&::name){}, std::add_pointer_t<int(__VA_ARGS__)>{});
  FALX_HIP_FUNCTIONS(FALX_COMPARE)
#undef FALX_COMPARE
  EXPECT_EQ(offsetof(pointer_attributes, device), offsetof(hipPointerAttribute_t, device));
  EXPECT_EQ(offsetof(pointer_attributes, managed), offsetof(hipPointerAttribute_t, isManaged));
#define FALX_COMPARE(own, part, theirs, their_part)                                                \
  EXPECT_EQ(offsetof(own, part), offsetof(theirs, their_part))
  FALX_COMPARE(kernel_parameters, function, hipKernelNodeParams, func);
  FALX_COMPARE(kernel_parameters, grid, hipKernelNodeParams, gridDim);
  FALX_COMPARE(kernel_parameters, arguments, hipKernelNodeParams, kernelParams);
  FALX_COMPARE(kernel_parameters, shared_bytes, hipKernelNodeParams, sharedMemBytes);
  FALX_COMPARE(fill_parameters, element_bytes, hipMemsetParams, elementSize);
  FALX_COMPARE(fill_parameters, pitch, hipMemsetParams, pitch);
  FALX_COMPARE(fill_parameters, value, hipMemsetParams, value);
  FALX_COMPARE(fill_parameters, count, hipMemsetParams, width);
#undef FALX_COMPARE
}

} // namespace falx::adapter::hip

#else

TEST(hip_binding, matches_the_headers) { GTEST_SKIP() << "HIP's headers are not installed"; }

#endif
