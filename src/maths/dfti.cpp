// The C interface to the host's transforms. Its strides belong to the input and the output,
// whichever way a transform runs.
#include "maths/host_fft.hpp"

#include <mkl_dfti.h>

#include <algorithm>
#include <cstdarg>

// NOLINTBEGIN(modernize-avoid-variadic-functions): the interface is C's

struct DFTI_DESCRIPTOR {
  falx::maths::transform shape{};
  double scales[2] = {1, 1};
  bool is_in_place = true;
  bool has_strides[2] = {};
  /// A real array's spectrum is counted in reals, as in the CCS format.
  bool counts_reals = true;
  bool is_committed = false;
};

namespace {

using falx::maths::dft_layout;

void make_dense(dft_layout& layout, const falx::maths::transform& shape, std::int64_t row) {
  std::int64_t step = 1;
  for (int d = shape.rank; d > 0; --d) {
    layout.strides[d] = step;
    step *= d == shape.rank ? row : shape.lengths[d - 1];
  }
}

long compute(const DFTI_DESCRIPTOR* plan, bool is_forward, void* from, std::va_list rest) {
  if (!plan || !plan->is_committed) return DFTI_INVALID_CONFIGURATION;
  falx::maths::transform shape = plan->shape;
  shape.is_forward = is_forward;
  // In place, the input's layout serves both sides unless they are counted differently.
  const bool is_alike = !shape.is_real || plan->counts_reals;
  if (plan->is_in_place && is_alike && shape.to.distance == 0)
    shape.to.distance = shape.from.distance;
  const std::int64_t last = shape.lengths[shape.rank - 1];
  for (int side = 0; dft_layout* layout : {&shape.from, &shape.to}) {
    const bool is_spectrum = shape.is_real && (side == 1) == is_forward;
    const bool is_padded = shape.is_real && plan->is_in_place;
    if (!plan->has_strides[side++])
      make_dense(*layout, shape, is_spectrum ? last / 2 + 1 : is_padded ? last / 2 * 2 + 2 : last);
    if (!is_spectrum || !plan->counts_reals) continue;
    if (layout->strides[1] != 1 || layout->strides[0] % 2 != 0 || layout->distance % 2 != 0)
      return DFTI_UNIMPLEMENTED;
    layout->strides[0] /= 2;
    layout->distance /= 2;
  }
  if (plan->is_in_place && !shape.is_real) shape.to = shape.from;
  transform_on_host(shape, from, plan->is_in_place ? from : va_arg(rest, void*),
                    plan->scales[!is_forward]);
  return DFTI_NO_ERROR;
}

long set_value(DFTI_DESCRIPTOR& plan, int which, std::va_list rest) {
  const bool is_output = which == DFTI_OUTPUT_STRIDES || which == DFTI_OUTPUT_DISTANCE;
  dft_layout& layout = is_output ? plan.shape.to : plan.shape.from;
  // Programs pass an int as often as a long, and only the lower half of that is defined.
  const auto number = [&] { return va_arg(rest, int); };
  switch (which) {
  case DFTI_FORWARD_SCALE:
  case DFTI_BACKWARD_SCALE: plan.scales[which == DFTI_BACKWARD_SCALE] = va_arg(rest, double); break;
  case DFTI_NUMBER_OF_TRANSFORMS: plan.shape.batch = number(); break;
  case DFTI_PLACEMENT: plan.is_in_place = number() == DFTI_INPLACE; break;
  case DFTI_CONJUGATE_EVEN_STORAGE: plan.counts_reals = number() == DFTI_COMPLEX_REAL; break;
  case DFTI_INPUT_DISTANCE:
  case DFTI_OUTPUT_DISTANCE: layout.distance = number(); break;
  case DFTI_INPUT_STRIDES:
  case DFTI_OUTPUT_STRIDES:
    std::copy_n(va_arg(rest, const long*), plan.shape.rank + 1, layout.strides);
    plan.has_strides[is_output] = true;
    break;
  case DFTI_PACKED_FORMAT: {
    const int format = number();
    return format == DFTI_CCS_FORMAT || format == DFTI_CCE_FORMAT ? DFTI_NO_ERROR
                                                                  : DFTI_UNIMPLEMENTED;
  }
  default: return DFTI_UNIMPLEMENTED;
  }
  return DFTI_NO_ERROR;
}

} // namespace

long DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE* made, DFTI_CONFIG_VALUE precision,
                          DFTI_CONFIG_VALUE domain, long rank, ...) {
  if (rank < 1 || rank > 3) return DFTI_UNIMPLEMENTED;
  falx::maths::transform shape{
      precision == DFTI_DOUBLE, domain == DFTI_REAL, true, int(rank), {}, 1};
  std::va_list rest;
  va_start(rest, rank);
  if (rank == 1)
    shape.lengths[0] = va_arg(rest, int);
  else
    std::copy_n(va_arg(rest, const long*), rank, shape.lengths);
  va_end(rest);
  if (*std::min_element(shape.lengths, shape.lengths + rank) < 1) return DFTI_INVALID_CONFIGURATION;
  *made = new DFTI_DESCRIPTOR{shape};
  return DFTI_NO_ERROR;
}

long DftiSetValue(DFTI_DESCRIPTOR_HANDLE plan, int which, ...) {
  plan->is_committed = false;
  std::va_list rest;
  va_start(rest, which);
  const long status = set_value(*plan, which, rest);
  va_end(rest);
  return status;
}

long DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE plan) {
  if (plan->shape.is_real && plan->counts_reals && plan->shape.rank > 1) return DFTI_UNIMPLEMENTED;
  if (plan->shape.batch > 1 && plan->shape.from.distance == 0) return DFTI_INVALID_CONFIGURATION;
  plan->is_committed = true;
  return DFTI_NO_ERROR;
}

#define FALX_COMPUTE(name, is_forward)                                                             \
  long name(DFTI_DESCRIPTOR_HANDLE plan, void* from, ...) {                                        \
    std::va_list rest;                                                                             \
    va_start(rest, from);                                                                          \
    const long status = compute(plan, is_forward, from, rest);                                     \
    va_end(rest);                                                                                  \
    return status;                                                                                 \
  }
FALX_COMPUTE(DftiComputeForward, true)
FALX_COMPUTE(DftiComputeBackward, false)
#undef FALX_COMPUTE

long DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE* plan) {
  delete *plan;
  *plan = nullptr;
  return DFTI_NO_ERROR;
}

// NOLINTEND(modernize-avoid-variadic-functions)
