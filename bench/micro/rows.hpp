// Each row of the report: checks a result against the host's own working, and prints its figure.
#pragma once

#include "harness.hpp"

namespace micro {

/// `counts` were each raised by one in every launch.
void report_tiny(const char* name, const timing& time, const int* counts);
void report_triad(const sizes& size, const timing& time, const double* result);
void report_dot(const sizes& size, const timing& time, double result);
void report_matmul(const sizes& size, const timing& time, const float* product);
void report_nbody(const sizes& size, const timing& time, const body* accelerations);
void report_options(const sizes& size, const timing& time, const float* calls, const float* puts);
void report_mandelbrot(const sizes& size, const timing& time, const int* escape_times);
void report_tree(const sizes& size, const timing& time, const u32* group_sums);
void report_histogram(const char* name, const sizes& size, const timing& time, const u32* bins);

} // namespace micro

/// The groups of a program that has a function of each of these names.
// clang-format off
#define MICRO_GROUPS \
  {{"launches", launches}, {"stream", stream}, {"matmul", matmul}, {"nbody", nbody}, \
   {"blackscholes", blackscholes}, {"mandelbrot", mandelbrot}, {"tree_reduce", tree_reduce}, \
   {"histogram", histogram}}
// clang-format on
