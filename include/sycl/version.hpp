// What the implementation is, and which extensions it has.
#pragma once

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif

#define SYCL_IMPLEMENTATION_FALX 1
#define SYCL_FEATURE_SET_FULL 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
