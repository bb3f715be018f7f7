// Alignment is honoured up to 4096 bytes, and a closure may have any size.
#include <sycl/sycl.hpp>

// clang-format off
template <int Bytes> struct alignas(Bytes) block { int values[2]; };
constexpr block<8192> table{{1, 2}};
struct large { int values[1 << 18]; };

void launch(sycl::handler& h, int* p, const block<4096>& page, const large& megabyte) {
  using sycl::ext::oneapi::group_local_memory;
  h.single_task([=] {
    block<8192> mine{{1, 2}}; // expected-error {{a variable aligned to 8192 bytes; the limit is 4096}}
    *p = mine.values[*p];
  });
  h.single_task([=] { *p = table.values[*p]; }); // expected-error {{a constant aligned to 8192}}
  h.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1> item) {
    *p = group_local_memory<block<8192>>(item.get_group())->values[0]; // expected-error {{local memory aligned to 8192}} expected-error 0+ {{a variable aligned}}
  });
  h.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1> item) {
    block<4096> mine = page;
    *p = mine.values[*p] + group_local_memory<block<4096>>(item.get_group())->values[0];
  });
  h.single_task([=] { *p = megabyte.values[*p]; });
}
