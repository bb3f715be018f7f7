// A command group's use of a bundle, or of a sycl::kernel.
#include "runtime/bundles/bundle_impl.hpp"
#include "runtime/queues/native_launch.hpp"

#include <sycl/handler.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

/// With reductions, the closure also holds what only the headers can set up.
bool takes_only_captures(const image::contents& image) {
  return std::ranges::all_of(image.fields, [](const image::field& field) {
    return field.capture >= 0 || field.kind == image::field_kind::scalar;
  });
}

image::descriptor& image_for(const kernel_id_impl& id, image::kind kind, int dimensions) {
  for (image::descriptor* image : id.images()) {
    const image::contents& contents = contents_of(*image);
    if (contents.kind == kind && contents.dimensions == dimensions && takes_only_captures(contents))
      return *image;
  }
  fail(errc::kernel_not_supported, "the kernel ", id.display_name,
       " was written for another kind of launch, or for another number of dimensions");
}

} // namespace

} // namespace falx::runtime

namespace sycl {

using namespace falx::runtime;

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  bundle_impl& used = *impl_of(bundle);
  if (used.context.get() != &group_.context)
    fail(errc::invalid, "the kernel bundle belongs to another context than the queue");
  if (group_.sets_constants)
    fail(errc::invalid, "a command group that has set a specialization constant cannot use a "
                        "kernel bundle; set the constant in the bundle");
  group_.bundle = &used;
  group_.constants.clear();
  for (const auto& [id, bytes] : used.constants) group_.constants.push_back({id, bytes});
}

void handler::launch_object(const kernel& object, detail::kernel_kind kind, int dimensions,
                            const std::size_t* global_size, const std::size_t* local_size) {
  use_kernel_bundle(object.get_kernel_bundle());
  if (native_kernel* const native = native_kernel::of(id_of(object)))
    return launch_native(group_, *native, dimensions, global_size, local_size);
  falx::image::descriptor& image =
      image_for(*impl_of(id_of(object)), static_cast<falx::image::kind>(kind), dimensions);
  const falx::image::contents& contents = contents_of(image);
  group_.needs_all_arguments = true;

  const std::vector<std::byte> closure(contents.closure_size);
  detail::kernel_launch launch{&image, closure.data(), {1, 1, 1}, {1, 1, 1}, 0};
  if (global_size) std::reverse_copy(global_size, global_size + dimensions, launch.global_size);
  if (local_size) std::reverse_copy(local_size, local_size + dimensions, launch.local_size);
  detail::set_kernel(*this, detail::sized(launch));
}

} // namespace sycl
