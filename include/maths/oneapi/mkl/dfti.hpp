// The earlier name of dft.hpp, whose users set values by the C interface's names.
#pragma once

#include <oneapi/mkl/dft.hpp>
