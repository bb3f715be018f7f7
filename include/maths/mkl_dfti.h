// The C interface to Fourier transforms on the host. Each function gives 0 on success.
#pragma once

#include <mkl_version.h>

#define MKL_LONG long
#define DFTI_NO_ERROR 0
#define DFTI_INVALID_CONFIGURATION 2
#define DFTI_UNIMPLEMENTED 6

enum DFTI_CONFIG_PARAM {
  DFTI_FORWARD_SCALE = 4,
  DFTI_BACKWARD_SCALE = 5,
  DFTI_NUMBER_OF_TRANSFORMS = 7,
  DFTI_CONJUGATE_EVEN_STORAGE = 10,
  DFTI_PLACEMENT = 11,
  DFTI_INPUT_STRIDES = 12,
  DFTI_OUTPUT_STRIDES = 13,
  DFTI_INPUT_DISTANCE = 14,
  DFTI_OUTPUT_DISTANCE = 15,
  DFTI_PACKED_FORMAT = 21
};

enum DFTI_CONFIG_VALUE {
  DFTI_COMPLEX = 32,
  DFTI_REAL = 33,
  DFTI_SINGLE = 35,
  DFTI_DOUBLE = 36,
  DFTI_COMPLEX_COMPLEX = 39,
  DFTI_COMPLEX_REAL = 40,
  DFTI_INPLACE = 43,
  DFTI_NOT_INPLACE = 44,
  DFTI_CCS_FORMAT = 54,
  DFTI_CCE_FORMAT = 57
};

// NOLINTBEGIN(modernize-use-using): C
typedef struct DFTI_DESCRIPTOR DFTI_DESCRIPTOR;
typedef DFTI_DESCRIPTOR* DFTI_DESCRIPTOR_HANDLE;
// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The last argument is a length, or for a rank above 1 a pointer to the lengths.
long DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE*, enum DFTI_CONFIG_VALUE precision,
                          enum DFTI_CONFIG_VALUE domain, long rank, ...);
long DftiSetValue(DFTI_DESCRIPTOR_HANDLE, int parameter, ...);
long DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE);
long DftiComputeForward(DFTI_DESCRIPTOR_HANDLE, void*, ...);
long DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE, void*, ...);
long DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE*);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
