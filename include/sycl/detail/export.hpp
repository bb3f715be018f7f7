// How functions are marked on the two sides of the library's boundary, which docs/compatibility.md
// describes.
#pragma once

#include <sycl/version.hpp>

#include <cstddef>

/// Marks what the runtime library defines for programs to call. It names no standard type.
#define FALX_API __attribute__((visibility("default")))

#if !defined(__GLIBCXX__)
#define FALX_STD_FLAVOUR "libcxx"
#elif defined(_GLIBCXX_DEBUG) && _GLIBCXX_USE_CXX11_ABI
#define FALX_STD_FLAVOUR "debug"
#elif defined(_GLIBCXX_DEBUG)
#define FALX_STD_FLAVOUR "debug_old_strings"
#elif !_GLIBCXX_USE_CXX11_ABI
#define FALX_STD_FLAVOUR "old_strings"
#endif

// For a function, and for a class, whose code or layout depends on the standard library's. Each
// flavour of that gets symbols of its own. With the usual one a class keeps its plain name.
#ifdef FALX_STD_FLAVOUR
#define FALX_USES_STD __attribute__((abi_tag(FALX_STD_FLAVOUR)))
#define FALX_HOLDS_STD FALX_USES_STD
#else
#define FALX_USES_STD __attribute__((abi_tag("gnu")))
#define FALX_HOLDS_STD
#endif

// For such a function that release 0.1 had in the library. src/released defines these two so as to
// export it still. An overload is a template, which costs a program nothing until it is called.
#ifndef FALX_RELEASED
#define FALX_RELEASED FALX_USES_STD inline
#define FALX_RELEASED_OVERLOAD template <class = void> FALX_USES_STD
#endif
