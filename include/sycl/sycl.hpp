// The whole of SYCL 2020.
#pragma once

#include <sycl/version.hpp>

#include <sycl/context.hpp>
#include <sycl/device.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/exception.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>
