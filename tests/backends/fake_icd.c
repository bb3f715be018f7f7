// An OpenCL driver like NVIDIA's: its GPU reads no SPIR-V. It says when it is started, if
// FALX_TEST_ICD_SPEAKS is set.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
};
struct _cl_device_id {
  const cl_icd_dispatch* dispatch;
};

static const cl_icd_dispatch table;
static struct _cl_platform_id platform = {&table};
static struct _cl_device_id device = {&table};

static cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (out && room < size) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

#define ANSWER(...) answer(__VA_ARGS__, sizeof(__VA_ARGS__), room, out, size)

static cl_int platform_info(cl_platform_id, cl_platform_info query, size_t room, void* out,
                            size_t* size) {
  switch (query) {
  case CL_PLATFORM_EXTENSIONS: return ANSWER("cl_khr_icd");
  case CL_PLATFORM_VERSION: return ANSWER("OpenCL 3.0 fake");
  default: return ANSWER("Fake");
  }
}

static cl_int device_info(cl_device_id, cl_device_info query, size_t room, void* out,
                          size_t* size) {
  switch (query) {
  case CL_DEVICE_TYPE: return ANSWER((cl_device_type[]){CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_VENDOR_ID: return ANSWER((cl_uint[]){0x10de});
  case CL_DEVICE_NAME: return ANSWER("GPU without SPIR-V");
  case CL_DEVICE_VERSION:
  case CL_DRIVER_VERSION: return ANSWER("OpenCL 3.0 fake");
  case CL_DEVICE_IL_VERSION:
  case CL_DEVICE_EXTENSIONS: return ANSWER("");
  default: return CL_INVALID_VALUE;
  }
}

static cl_int get_devices(cl_platform_id, cl_device_type type, cl_uint, cl_device_id* out,
                          cl_uint* count) {
  if (!(type & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
  if (out) *out = &device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static cl_int get_platforms(cl_uint, cl_platform_id* out, cl_uint* count) {
  if (getenv("FALX_TEST_ICD_SPEAKS")) fputs("the fake driver has started\n", stderr);
  if (out) *out = &platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static const cl_icd_dispatch table = {.clGetPlatformInfo = platform_info,
                                      .clGetDeviceIDs = get_devices,
                                      .clGetDeviceInfo = device_info};

__attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return (void*)get_platforms;
  return strcmp(name, "clGetPlatformInfo") == 0 ? (void*)platform_info : NULL;
}
