// left.cpp and right.cpp have private kernels that are spelled alike but compute different things.
#pragma once

#include <sycl/queue.hpp>

using launcher = void(sycl::queue& queue, int* data, int count);
launcher left_functor, right_functor, left_lambda, right_lambda;
