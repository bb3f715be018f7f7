// Fixed-size matrices that the host has made, in a kernel, with Eigen's default settings.
#include <Eigen/Core>
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

struct body {
  char tag = 1;
  Eigen::Matrix4f turn = 2 * Eigen::Matrix4f::Identity();
  Eigen::Vector4f place{9, -2, 16, 4};
};

int work(const body& one) {
  return int((one.turn * one.place).dot(one.place) + one.place.cwiseAbs().maxCoeff() +
             one.place.cwiseMax(0.F).cwiseSqrt().sum() + 0.5F);
}

} // namespace

int main() {
  sycl::queue queue;
  const body* one = new (sycl::malloc_shared<body>(1, queue)) body;
  int* seen = sycl::malloc_shared<int>(2, queue);
  queue.single_task([=] { seen[0] = work(*one), seen[1] = sizeof(body); }).wait_and_throw();
  std::printf("%d\n", seen[0]);
  return seen[1] == sizeof(body) ? 0 : 1;
}
