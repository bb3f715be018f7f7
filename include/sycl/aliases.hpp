// The short names of vec, marray and scalar types.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace sycl {

using byte = std::uint8_t;

// SYCL 1.2.1's, which much code still uses.
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

/// The types of OpenCL C.
namespace opencl {
using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;
} // namespace opencl

#define FALX_SIZES(name, kind, T)                                                                  \
  using name##2 = kind<T, 2>;                                                                      \
  using name##3 = kind<T, 3>;                                                                      \
  using name##4 = kind<T, 4>;                                                                      \
  using name##8 = kind<T, 8>;                                                                      \
  using name##16 = kind<T, 16>;
#define FALX_ALIASES(name, T) FALX_SIZES(name, vec, T) FALX_SIZES(m##name, marray, T)
FALX_ALIASES(char, std::int8_t)
FALX_ALIASES(schar, std::int8_t)
FALX_ALIASES(uchar, std::uint8_t)
FALX_ALIASES(short, std::int16_t)
FALX_ALIASES(ushort, std::uint16_t)
FALX_ALIASES(int, std::int32_t)
FALX_ALIASES(uint, std::uint32_t)
FALX_ALIASES(long, std::int64_t)
FALX_ALIASES(ulong, std::uint64_t)
FALX_ALIASES(half, half)
FALX_ALIASES(float, float)
FALX_ALIASES(double, double)
FALX_SIZES(mbool, marray, bool)
#undef FALX_ALIASES

// SYCL 1.2.1 had OpenCL's types here. With `using namespace sycl`, some would clash with those of
// OpenCL's own header, so they are left out where that came first.
#ifndef __CL_PLATFORM_H
using opencl::cl_bool, opencl::cl_char, opencl::cl_uchar, opencl::cl_short, opencl::cl_ushort,
    opencl::cl_int, opencl::cl_uint, opencl::cl_long, opencl::cl_ulong, opencl::cl_half,
    opencl::cl_float, opencl::cl_double;
FALX_SIZES(cl_char, vec, opencl::cl_char)
FALX_SIZES(cl_uchar, vec, opencl::cl_uchar)
FALX_SIZES(cl_short, vec, opencl::cl_short)
FALX_SIZES(cl_ushort, vec, opencl::cl_ushort)
FALX_SIZES(cl_int, vec, opencl::cl_int)
FALX_SIZES(cl_uint, vec, opencl::cl_uint)
FALX_SIZES(cl_long, vec, opencl::cl_long)
FALX_SIZES(cl_ulong, vec, opencl::cl_ulong)
FALX_SIZES(cl_half, vec, opencl::cl_half)
FALX_SIZES(cl_float, vec, opencl::cl_float)
FALX_SIZES(cl_double, vec, opencl::cl_double)
#endif
#undef FALX_SIZES

} // namespace sycl
