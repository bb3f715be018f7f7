// Each kernel does something that no device can. Clang's -verify checks the messages and lines.
#include <sycl/sycl.hpp>

#include <emmintrin.h>

#include <cstdarg>
#include <cstdlib>
#include <typeinfo>
#include <vector>

// clang-format off
int mutable_global;
thread_local int per_thread;
int undefined(int);
const int dynamic_constant = undefined(1);
extern const int elsewhere;

struct base { virtual int value() const { return 1; } };
struct derived : base {};

void inner(int* p) { if (*p) throw 1; } // expected-error {{a kernel cannot throw an exception}}
void outer(int* p) { inner(p); }        // expected-note {{'inner' is called from here}}

int factorial(int n) {
  return n < 2 ? 1 : n * factorial(n - 1); // expected-error {{recursion ('factorial' calls itself)}}
}

int is_even(int n);
int is_odd(int n) { return n != 0 && is_even(n - 1); } // expected-error {{cannot use recursion}}
int is_even(int n) { return n == 0 || is_odd(n - 1); }

int first_of(int count, ...) {
  va_list list;
  va_start(list, count); // expected-error {{a variable argument list}}
  const int value = va_arg(list, int);
  va_end(list);
  return value;
}

SYCL_EXTERNAL int exported() { return mutable_global; } // expected-error {{'mutable_global'}}

[[sycl::device_has(sycl::aspect::fp16)]] void scale(int* p) {
  *p = int(*p * 0.3); // expected-warning {{this needs sycl::aspect::fp64}}
}

void launch(sycl::handler& h, int* p, base* object, int (*function)(int)) {
  h.single_task([=] { outer(p); }); // expected-note {{'outer' is called from here}}
  h.single_task([=] { *p = factorial(*p); });
  h.single_task([=] { *p = is_even(*p); });
  h.single_task([=] { *p = first_of(1, *p); });
  h.single_task([=] { scale(p); });
  h.single_task([=] { *p = object->value(); });  // expected-error {{call a virtual function}}
  h.single_task([=] { *p = function(1); });      // expected-error {{through a function pointer}}
  h.single_task([=] { *p = *new int(1); });      // expected-error {{memory ('operator new')}}
  h.single_task([=] { *p = *(int*)malloc(4); }); // expected-error {{memory ('malloc')}}
  h.single_task([=] { *p = std::vector<int>(*p)[0]; }); // expected-error 1+ {{or free memory}}
  h.single_task([=] { *p = mutable_global; });   // expected-error {{variable 'mutable_global'}}
  h.single_task([=] { *p = dynamic_constant; }); // expected-error {{initialised at run time}}
  h.single_task([=] { *p = elsewhere; });        // expected-error {{value is in another file}}
  h.single_task([=] { *p = per_thread; });       // expected-error {{thread-local variable}}
  h.single_task([=] { static int n; *p = ++n; }); // expected-error {{which is mutable}}
  h.single_task([=] { static const int n = *p; p[1] = n; }); // expected-error 1+ {{at run time}}
  h.single_task([=] { *p = int(*p * 0.3L); });   // expected-error {{'long double'}}
  h.single_task([=] { asm volatile("nop"); });   // expected-error {{inline assembly}}
  h.single_task([=] { _mm_pause(); });           // expected-error {{host processor's intrinsic}}
  h.single_task([=] { *p = undefined(1); });     // expected-error {{nor declared SYCL_EXTERNAL}}
  h.single_task([=] { *p = !dynamic_cast<derived*>(object); }); // expected-error {{type information}}
  h.single_task([=] { int a[*p]; a[p[1]] = 1; *p = a[p[2]]; }); // expected-error {{only at run time}}

  const sycl::nd_range<2> space{{4, 4}, {2, 2}};
  using item = sycl::nd_item<2>;
  h.parallel_for(space, [](item) [[sycl::reqd_work_group_size(4)]] {}); // expected-error {{needs 2}}
  h.parallel_for(space, [](item) [[sycl::reqd_sub_group_size(0)]] {}); // expected-error {{above zero}}
  h.parallel_for(space, [](item) [[sycl::reqd_sub_group_size(-8)]] {}); // expected-error {{above zero}}
  h.parallel_for(space, [](item) [[sycl::reqd_sub_group_size(SIZE_MAX)]] {}); // Only a launch fails.
  sycl::get_kernel_id<class never_launched>(); // expected-error {{no kernel has it}}
}
