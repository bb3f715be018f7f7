#pragma once

#include <mkl_version.h>

// NOLINTBEGIN(modernize-use-using): C
typedef struct {
  int MajorVersion;
  int MinorVersion;
  int UpdateVersion;
  const char* ProductStatus;
  const char* Build;
} MKLVersion;
// NOLINTEND(modernize-use-using)

static inline void mkl_get_version(MKLVersion* version) {
  const MKLVersion own = {2025, 0, 0, "Product", "of Falx, standing in for Intel's library"};
  *version = own;
}

/// Nothing is kept between calls.
static inline void mkl_free_buffers(void) {}
