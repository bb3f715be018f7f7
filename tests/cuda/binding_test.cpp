// Compares Falx's declarations of the driver API with the toolkit's.
#include "adapters/cuda/api.hpp"
#include "harness/same_passing.hpp"

#if __has_include(<cuda.h>)
#include <cuda.h>
#endif

#if CUDA_VERSION >= 13000

namespace {

TEST(cuda_binding, constants_match) {
#define FALX_COMPARE(name, value) EXPECT_EQ(value, static_cast<int>(::name)) << #name;
  FALX_CUDA_CONSTANTS(FALX_COMPARE)
#undef FALX_COMPARE
  EXPECT_EQ(falx::adapter::cuda::array_has_surfaces, CUDA_ARRAY3D_SURFACE_LDST);
  EXPECT_EQ(falx::adapter::cuda::texture_reads_integers, CU_TRSF_READ_AS_INTEGER);
  EXPECT_EQ(falx::adapter::cuda::texture_is_normalised, CU_TRSF_NORMALIZED_COORDINATES);
  EXPECT_EQ(falx::adapter::cuda::programmatic_port, CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC);
}

} // namespace

namespace falx::adapter::cuda {

TEST(cuda_binding, functions_match) {
#define FALX_COMPARE(name, ...)                                                                    \
  test::expect_same_passing(#name, decltype(&::name){}, std::add_pointer_t<int(__VA_ARGS__)>{});
  FALX_CUDA_FUNCTIONS(FALX_COMPARE)
#undef FALX_COMPARE
}

TEST(cuda_binding, structures_match) {
#define FALX_COMPARE(ours, our_member, theirs, their_member)                                       \
  EXPECT_EQ(offsetof(ours, our_member), offsetof(theirs, their_member))
  FALX_COMPARE(box_copy, from.memory_type, CUDA_MEMCPY3D, srcMemoryType);
  FALX_COMPARE(box_copy, from.address, CUDA_MEMCPY3D, srcDevice);
  FALX_COMPARE(box_copy, from.pitch, CUDA_MEMCPY3D, srcPitch);
  FALX_COMPARE(box_copy, from.rows_per_slice, CUDA_MEMCPY3D, srcHeight);
  FALX_COMPARE(box_copy, to.address, CUDA_MEMCPY3D, dstDevice);
  FALX_COMPARE(box_copy, to.rows_per_slice, CUDA_MEMCPY3D, dstHeight);
  FALX_COMPARE(box_copy, width, CUDA_MEMCPY3D, WidthInBytes);
  FALX_COMPARE(launch_config, block, CUlaunchConfig, blockDimX);
  FALX_COMPARE(launch_config, shared_bytes, CUlaunchConfig, sharedMemBytes);
  FALX_COMPARE(launch_config, stream, CUlaunchConfig, hStream);
  FALX_COMPARE(launch_config, attribute_count, CUlaunchConfig, numAttrs);
  FALX_COMPARE(launch_attribute, value, CUlaunchAttribute, value);
  FALX_COMPARE(kernel_node, shared_bytes, CUDA_KERNEL_NODE_PARAMS, sharedMemBytes);
  FALX_COMPARE(kernel_node, arguments, CUDA_KERNEL_NODE_PARAMS, kernelParams);
  FALX_COMPARE(fill_node, element_bytes, CUDA_MEMSET_NODE_PARAMS, elementSize);
  FALX_COMPARE(fill_node, count, CUDA_MEMSET_NODE_PARAMS, width);
  FALX_COMPARE(edge_data, type, CUgraphEdgeData, type);
  FALX_COMPARE(box_copy, to.array, CUDA_MEMCPY3D, dstArray);
  FALX_COMPARE(array_shape, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
  FALX_COMPARE(image_resource, memory, CUDA_RESOURCE_DESC, res.array.hArray);
  FALX_COMPARE(image_resource, channels, CUDA_RESOURCE_DESC, res.pitch2D.numChannels);
  FALX_COMPARE(image_resource, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
  FALX_COMPARE(image_resource, flags, CUDA_RESOURCE_DESC, flags);
  FALX_COMPARE(texture_modes, flags, CUDA_TEXTURE_DESC, flags);
  FALX_COMPARE(memory_location, id, CUmemLocation, id);
#undef FALX_COMPARE
  EXPECT_EQ(sizeof(launch_attribute), sizeof(CUlaunchAttribute));
  EXPECT_EQ(sizeof(texture_modes), sizeof(CUDA_TEXTURE_DESC));
}

} // namespace falx::adapter::cuda

#else

TEST(cuda_binding, matches_the_toolkit) { GTEST_SKIP() << "CUDA 13's cuda.h is not installed"; }

#endif
