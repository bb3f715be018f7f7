// Each kernel takes something that a copy of its bytes would not carry to a device.
#include <sycl/sycl.hpp>

#include <string>
#include <tuple>
#include <vector>

// clang-format off
struct counted { counted(); counted(const counted&); int value; };
struct vouched_for : counted {};
template <> struct sycl::is_device_copyable<vouched_for> : std::true_type {};

struct holds_string {
  std::string text; // expected-error {{its member 'text'}}
  void operator()() const {}
};

struct has_destructor { // expected-error {{is not device copyable}}
  ~has_destructor();
  void operator()() const {}
};

struct owner {
  int* p;
  void launch(sycl::handler& h) {
    h.single_task([=] { *p = 1; }); // expected-error {{cannot capture 'this' implicitly}}
    h.single_task([*this] { *p = 1; });
  }
};

struct alignas(8192) wide { int value; };

void launch(sycl::handler& h, int* p, const wide& two_pages) {
  h.single_task([=] {
    *p = two_pages.value; // expected-error {{a value aligned to 8192 bytes; the limit is 4096}}
  });
}

void launch(sycl::handler& h, int* p, std::vector<int> list, counted one, vouched_for other) {
  h.single_task([&] { *p = 1; });           // expected-error {{capture 'p' by reference}}
  h.single_task([=] { *p = list[0]; });     // expected-error {{its capture 'list'}}
  h.single_task([=] { *p = one.value; });   // expected-error {{'counted' is not device copyable}}
  const auto nested = [&p] { *p = 1; };     // expected-error {{capture 'p' by reference}}
  h.single_task([=] { nested(); });
  h.single_task(holds_string{});
  h.single_task(has_destructor{});

  const std::tuple<int, float> pair{1, 2};
  h.single_task([=] { *p = other.value + std::get<0>(pair); });
}
