#pragma once

#include <sycl/sycl.hpp>

#include <memory>
#include <vector>

namespace falx::test {

/// Elements that both a test and its kernels can reach.
template <class T> class shared_array {
public:
  shared_array(sycl::queue& queue, std::size_t count, const T& value = T())
      : queue_(queue), count_(count), data_(sycl::malloc_shared<T>(count + 1, queue)) {
    std::uninitialized_fill_n(data_, count, value);
  }
  shared_array(const shared_array&) = delete;
  ~shared_array() {
    queue_.wait();
    sycl::free(data_, queue_);
  }

  T* data() const { return data_; }

  /// What the queue's kernels have left.
  std::vector<T> result() const {
    queue_.wait_and_throw();
    return {data_, data_ + count_};
  }

private:
  sycl::queue& queue_;
  std::size_t count_;
  T* data_;
};

/// `make(0)`, `make(1)` and so on.
template <class Make> auto tabulate(std::size_t count, const Make& make) {
  std::vector<decltype(make(count))> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) values.push_back(make(i));
  return values;
}

} // namespace falx::test
