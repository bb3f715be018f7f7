// The names that these had as extensions, before SYCL 2020 took them in.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/functional.hpp>
#include <sycl/reduction.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;

using sycl::atomic_fence;
using sycl::atomic_ref;
using sycl::memory_order;
using sycl::memory_scope;
using sycl::reduction;
using sycl::sub_group;

} // namespace sycl::ext::oneapi
