#include "compiler/externals.hpp"

namespace falx::test {

counter::counter(int start) : value(start) {}
int counter::next() { return ++value; }

template <class T> T cube<T>::volume() const { return face() * side; }
template struct cube<int>;

template <class T> T doubled(T value) { return value + value; }
template int doubled(int);

int scaled(int value, sycl::kernel_handler constants) {
  return value * constants.get_specialization_constant<shared_factor>();
}

#ifdef __SYCL_DEVICE_ONLY__
int device_only(int value) { return -value; }
#endif

} // namespace falx::test
