// What code that was written for DPC++ counts on, for a build that passes -fsycl.
#pragma once

#ifdef __FALX_DPCPP_BUILD__
// Those of DPC++ 2025.3.
#define __SYCL_COMPILER_VERSION 20251001
#define __LIBSYCL_MAJOR_VERSION 8
#define __LIBSYCL_MINOR_VERSION 0
#define __LIBSYCL_PATCH_VERSION 0
#define SYCL_IMPLEMENTATION_ONEAPI 1
#define SYCL_EXT_ONEAPI_ASSERT 1
#define SYCL_EXT_ONEAPI_SRGB 1

// Such code often uses these without including them. They would double the time that a small file
// takes to compile without the flag.
#include <algorithm>
#include <atomic>
#include <bitset>
#include <cassert>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <sstream>
#include <unordered_map>
#endif
