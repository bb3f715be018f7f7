// SYCL with OpenCL's own header. A program that calls OpenCL links with -lOpenCL.
#pragma once

#include <sycl/sycl.hpp>

#ifdef CL_TARGET_OPENCL_VERSION
#include <CL/cl.h>
#else
// The program may still name a version of its own, for OpenCL's other headers.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#undef CL_TARGET_OPENCL_VERSION
#endif
