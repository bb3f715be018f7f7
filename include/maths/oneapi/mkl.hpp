// The oneAPI maths interface, as far as Falx has it.
#pragma once

#include <oneapi/mkl/blas.hpp>
#include <oneapi/mkl/dft.hpp>
#include <oneapi/mkl/rng.hpp>
