// Of oneMKL's C interface, Falx has only the host's Fourier transforms.
#pragma once

#include <mkl_dfti.h>
#include <mkl_service.h>
