#pragma once

#include <sycl/device.hpp>

namespace sycl {

/// The base of SYCL 1.2.1's selectors.
class FALX_API device_selector {
public:
  device_selector() = default;
  device_selector(const device_selector&) = default;
  device_selector& operator=(const device_selector&) = default;
  virtual ~device_selector();

  device select_device() const;
  virtual int operator()(const device& candidate) const = 0;
};

class FALX_API default_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

class FALX_API cpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

class FALX_API gpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

class FALX_API accelerator_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

// Functions of one type, so that `gpu ? gpu_selector_v : cpu_selector_v` compiles.
FALX_API int default_selector_v(const device& candidate);
FALX_API int cpu_selector_v(const device& candidate);
FALX_API int gpu_selector_v(const device& candidate);
FALX_API int accelerator_selector_v(const device& candidate);

namespace detail {

/// The aspects that a device must have and must lack, a bit each.
struct FALX_API aspect_filter {
  int operator()(const device& candidate) const;

  std::uint64_t required;
  std::uint64_t denied;
};

constexpr std::uint64_t aspect_bit(aspect which) {
  return std::uint64_t{1} << static_cast<int>(which);
}

} // namespace detail

FALX_RELEASED_OVERLOAD
detail::aspect_filter aspect_selector(const std::vector<aspect>& required,
                                      const std::vector<aspect>& denied = {}) {
  detail::aspect_filter filter{};
  for (const aspect which : required) filter.required |= detail::aspect_bit(which);
  for (const aspect which : denied) filter.denied |= detail::aspect_bit(which);
  return filter;
}

template <class First, class... Aspects,
          class = std::enable_if_t<(std::is_convertible_v<First, aspect> && ... &&
                                    std::is_same_v<Aspects, aspect>)>>
detail::aspect_filter aspect_selector(First first, Aspects... rest) {
  return {(detail::aspect_bit(first) | ... | detail::aspect_bit(rest)), 0};
}

template <aspect... Aspects> detail::aspect_filter aspect_selector() {
  return {(std::uint64_t{0} | ... | detail::aspect_bit(Aspects)), 0};
}

} // namespace sycl
