// A square image of four bytes a texel is turned about its centre and blurred: each pixel is the
// mean of nine bilinear samples.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#ifdef __CUDACC__
#define ON_BOTH_SIDES __host__ __device__
#else
#define ON_BOTH_SIDES
#endif

inline constexpr int launches = 20;

/// `sample(x, y)` takes coordinates in texels.
template <class Sample> ON_BOTH_SIDES float filtered(int x, int y, int side, const Sample& sample) {
  constexpr float cosine = 0.8F, sine = 0.6F, spacing = 1.5F;
  const float centre = 0.5F * float(side), across = float(x) - centre, down = float(y) - centre;
  const float u = centre + cosine * across - sine * down,
              v = centre + sine * across + cosine * down;
  float sum = 0;
  for (int j = -1; j <= 1; ++j)
    for (int i = -1; i <= 1; ++i) sum += sample(u + spacing * float(i), v + spacing * float(j));
  return sum * (1.F / 9);
}

template <class Color>
ON_BOTH_SIDES float brightness(const Color& red, const Color& green, const Color& blue) {
  return 0.25F * red + 0.5F * green + 0.25F * blue;
}

inline std::vector<std::uint32_t> make_texels(int side) {
  std::vector<std::uint32_t> texels(std::size_t(side) * side);
  for (std::size_t i = 0; i < texels.size(); ++i)
    texels[i] = std::uint32_t(i * 0x9e37'79b9'7f4a'7c15 >> 32);
  return texels;
}

inline float sample_on_host(const std::vector<std::uint32_t>& texels, int side, float x, float y) {
  const float left = std::floor(x - 0.5F), top = std::floor(y - 0.5F);
  float sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const float column = left + float(corner & 1), row = top + float(corner >> 1);
    const std::uint32_t texel = texels[std::size_t(std::clamp(int(row), 0, side - 1)) * side +
                                       std::clamp(int(column), 0, side - 1)];
    sum += (1 - std::abs(x - 0.5F - column)) * (1 - std::abs(y - 0.5F - row)) *
           brightness(float(texel & 255), float(texel >> 8 & 255), float(texel >> 16 & 255));
  }
  return sum / 255;
}

/// `run` launches the filter `launches` times and waits, and `read` gives one pixel.
template <class Run, class Read>
int report(const char* name, const std::vector<std::uint32_t>& texels, int side, const Run& run,
           const Read& read) {
  double best = 1e9;
  const auto first = std::chrono::steady_clock::now();
  for (auto start = first; start - first < std::chrono::seconds(2) || start == first;
       start = std::chrono::steady_clock::now()) {
    run();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  for (std::size_t index = 0; index < texels.size(); index += texels.size() / 61) {
    const float wanted =
        filtered(int(index % side), int(index / side), side,
                 [&](float x, float y) { return sample_on_host(texels, side, x, y); });
    if (!(std::abs(read(index) - wanted) < 1.F / 128))
      return std::printf("%s: pixel %zu is wrong\n", name, index), 1;
  }
  std::printf("%s %.2f Gpixel/s\n", name, 1e-9 * launches * double(texels.size()) / best);
  return 0;
}
