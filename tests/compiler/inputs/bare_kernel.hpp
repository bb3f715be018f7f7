// Makes a kernel of a function object in a hundredth of the time that <sycl/sycl.hpp> takes.
#pragma once

#include <sycl/detail/kernel_entry.hpp>

template <class Kernel> struct bare_closure {
  Kernel kernel;
  void operator()() const { kernel(); }
};

template <class Kernel> void* bare_kernel(Kernel) {
  using namespace sycl::detail;
  return describe_kernel<kernel_kind::single_task, 1, unnamed_kernel, Kernel,
                         bare_closure<Kernel>>();
}
