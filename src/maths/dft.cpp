// The plans of transforms: the host's, and cuFFT's, whose numbers are those of cufft.h.
#include "maths/host_fft.hpp"
#include "maths/vendor_library.hpp"
#include "runtime/received.hpp"

#include <climits>
#include <mutex>

namespace falx::maths {
namespace {

class host_plan final : public dft_plan {
public:
  explicit host_plan(const transform& shape) : shape_(shape) {}
  void run(const sycl::interop_handle&, void* from, void* to) override {
    transform_on_host(shape_, from, to);
  }

private:
  transform shape_;
};

/// cuFFT takes an array that lies inside a larger, dense one.
bool is_embedded(const dft_layout& layout, int rank) {
  for (int d = 1; d <= rank; ++d)
    if (layout.strides[d] <= 0 || layout.strides[d] > INT_MAX ||
        (d > 1 && layout.strides[d - 1] % layout.strides[d] != 0))
      return false;
  return layout.distance >= 0 && layout.distance <= INT_MAX;
}

class cufft_plan final : public dft_plan {
public:
  explicit cufft_plan(const transform& shape) : shape_(shape) {}
  ~cufft_plan() override {
    if (handle_) cufft().call("cufftDestroy", std::array<std::intptr_t, 1>{*handle_});
  }

  void run(const sycl::interop_handle& native, void* from, void* to) override {
    const std::lock_guard lock(mutex_);
    if (!handle_) create();
    void* const stream = native.get_native_queue<sycl::backend::cuda>();
    cufft().check("cufftSetStream", *handle_, stream);
    const std::size_t real_bytes = shape_.is_double ? 8 : 4;
    void* source =
        static_cast<std::byte*>(from) +
        shape_.from.strides[0] * real_bytes * (shape_.is_real && shape_.is_forward ? 1 : 2);
    void* const result =
        static_cast<std::byte*>(to) +
        shape_.to.strides[0] * real_bytes * (shape_.is_real && !shape_.is_forward ? 1 : 2);
    // cuFFT overwrites the input of such a transform.
    std::optional<stream_memory> copy;
    if (shape_.is_real && !shape_.is_forward && from != to) {
      const std::size_t bytes = spectrum_span() * 2 * real_bytes;
      cuda_driver().check("cuMemcpyAsync", copy.emplace(stream, bytes).data(), source, bytes,
                          stream);
      source = copy->data();
    }
    cufft().check(std::string("cufftExec") + kind().name, *handle_, source, result,
                  shape_.is_forward ? -1 : 1);
  }

private:
  struct kind_of_transform {
    const char* name;
    int number;
  };

  kind_of_transform kind() const {
    constexpr kind_of_transform kinds[2][3] = {{{"C2C", 0x29}, {"R2C", 0x2a}, {"C2R", 0x2c}},
                                               {{"Z2Z", 0x69}, {"D2Z", 0x6a}, {"Z2D", 0x6c}}};
    return kinds[shape_.is_double][!shape_.is_real ? 0 : shape_.is_forward ? 1 : 2];
  }

  std::int64_t spectrum_span() const {
    std::int64_t span = 1 + (shape_.batch - 1) * shape_.from.distance;
    for (int d = 0; d < shape_.rank; ++d)
      span += (d + 1 == shape_.rank ? shape_.lengths[d] / 2 : shape_.lengths[d] - 1) *
              shape_.from.strides[d + 1];
    return span;
  }

  void create() {
    std::array<int, 3> lengths{};
    std::ranges::copy(shape_.lengths, lengths.begin());
    const auto around = [&](const dft_layout& layout) {
      std::array<int, 3> sizes = lengths;
      for (int d = 1; d < shape_.rank; ++d)
        sizes[d] = int(layout.strides[d] / layout.strides[d + 1]);
      return sizes;
    };
    const auto distance = [&](const dft_layout& layout) {
      return std::max<std::int64_t>(layout.distance, 1);
    };
    int made = 0;
    cufft().check("cufftPlanMany", &made, shape_.rank, lengths.data(), around(shape_.from).data(),
                  shape_.from.strides[shape_.rank], distance(shape_.from), around(shape_.to).data(),
                  shape_.to.strides[shape_.rank], distance(shape_.to), kind().number, shape_.batch);
    handle_ = made;
  }

  transform shape_;
  std::mutex mutex_;
  /// Made at the first run, where the device's context is current.
  std::optional<int> handle_;
};

} // namespace

sycl::detail::ref<dft_plan> plan_dft(sycl::backend which, sycl::detail::sized_struct given) {
  const runtime::received<transform> shape(given);
  if (which != sycl::backend::cuda) return new host_plan(*shape);
  return is_embedded(shape->from, shape->rank) && is_embedded(shape->to, shape->rank)
             ? new cufft_plan(*shape)
             : nullptr;
}

} // namespace falx::maths
