// Accesses that are null whenever they are reached, and others that only look so.
#include <sycl/sycl.hpp>

#include <cstring>
#include <string_view>

// clang-format off
template <bool Enabled> struct optional_storage {
  sycl::local_ptr<float> get(float* memory) const { return Enabled ? memory : nullptr; }
};
struct view { float* data; int size; };

void stage(sycl::local_ptr<float> to, int at) {
  if (at > 3) to[at] = 1; // expected-warning {{a kernel writes through a null or unset pointer}}
}
void clear_if_given(float* to) { if (to) *to = 0; }
float sum(view values) {
  float total = 0;
  for (int at = 0; at < values.size; ++at) total += values.data[at];
  return total;
}

template <class T> void twice(sycl::handler& h, T* p) {
  h.single_task([=] { view none{}; *p = none.data[1]; }); // expected-warning {{a kernel reads}}
}

void wrong(sycl::handler& h, float* p, int* q, int n) {
  h.single_task([=] { stage(optional_storage<false>{}.get(p), n); });
  twice(h, p), twice(h, q);
  h.single_task([=] { int* unset; if (n) *unset = 1; }); // expected-warning {{writes through}}
  h.single_task([=] {
    float* walker = nullptr;
    for (int at = 0; at < n; ++at) *walker++ = 0; // expected-warning {{writes through}}
  });
  h.single_task([=] { view* none = nullptr; *none = view{p, n}; }); // expected-warning {{writes}}
  h.single_task([] {
    int* none = nullptr;
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> count(*none);
    ++count; // expected-warning {{makes an atomic access through}}
  });
}

void right(sycl::handler& h, float* p, int n) {
  h.single_task([=] { stage(optional_storage<true>{}.get(p), n); });
  h.single_task([=] { clear_if_given(nullptr), *p = sum({}); });
  h.single_task([=] { float* none = nullptr; std::memcpy(p, none, n); });
  h.single_task([=] { for (const char letter : std::string_view{}) *p += letter; });
  h.single_task([=] {
    float* chosen = nullptr;
    switch (n) { case 0: chosen = p; break; case 1: chosen = p + 4; break; }
    *chosen = 1;
  });
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wnull-dereference"
  h.single_task([=] { float* none = nullptr; *p = *none; });
#pragma clang diagnostic pop
}
