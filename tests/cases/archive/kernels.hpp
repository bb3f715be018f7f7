#pragma once

#include <sycl/queue.hpp>

/// Only write_squares calls it, so the linker reaches its archive member through the other.
void write_ramp(sycl::queue& queue, int* data, int count, int step);
void write_squares(sycl::queue& queue, int* data, int count, int step);
