// The twin of sycl.cpp, with a texture over an array:
//   nvcc -O3 -std=c++17 -arch=native --expt-relaxed-constexpr cuda.cu
#include "problem.hpp"

#include <string>

__global__ void filter(float* out, int side, cudaTextureObject_t texture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * side + x] = filtered(x, y, side, [&](float u, float v) {
    const float4 color = tex2D<float4>(texture, u, v);
    return brightness(color.x, color.y, color.z);
  });
}

int main(int count, char** words) {
  const int side = count > 1 ? std::stoi(words[1]) : 1024;
  const std::vector<std::uint32_t> texels = make_texels(side);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaMallocArray(&resource.res.array.array, &format, side, side);
  const std::size_t row = side * sizeof(uchar4);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), row, row, side,
                      cudaMemcpyDefault);
  cudaTextureDesc modes{{cudaAddressModeClamp, cudaAddressModeClamp},
                        cudaFilterModeLinear,
                        cudaReadModeNormalizedFloat};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &modes, nullptr);
  float* out = nullptr;
  cudaMalloc(&out, texels.size() * sizeof(float));
  return report(
      "texture", texels, side,
      [&] {
        for (int round = 0; round < launches; ++round)
          filter<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(out, side, texture);
        cudaDeviceSynchronize();
      },
      [&](std::size_t index) {
        float value = 0;
        cudaMemcpy(&value, out + index, sizeof value, cudaMemcpyDefault);
        return value;
      });
}
