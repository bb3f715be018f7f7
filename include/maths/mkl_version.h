// The release of oneMKL whose interface Falx follows. This is not Intel's library.
#pragma once

#define INTEL_MKL_VERSION 20250000
#define FALX_MATHS 1
