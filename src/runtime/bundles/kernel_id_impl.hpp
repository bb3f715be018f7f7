#pragma once

#include "runtime/kernels/launch.hpp"

#include <sycl/kernel_id.hpp>

namespace falx::runtime {

/// There is one for each name of a SYCL kernel, and it lasts as long as the process, whatever is
/// unloaded.
class kernel_id_impl : public shared_object {
public:
  explicit kernel_id_impl(const image::contents& any_image)
      : id_name(any_image.id_name), display_name(any_image.display_name) {}

  /// Those that are loaded now: one for each way in which the program launches the kernel.
  std::vector<image::descriptor*> images() const;
  virtual bool is_compatible(const device_impl& device) const;
  /// The addresses of the specialization_ids that it reads, SYCL_EXTERNAL functions included.
  std::vector<const void*> constants() const;

  const std::string id_name;
  const std::string display_name;

protected:
  kernel_id_impl(std::string unique_name, std::string name)
      : id_name(std::move(unique_name)), display_name(std::move(name)) {}
};

} // namespace falx::runtime
