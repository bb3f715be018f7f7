#include "runtime/bundles/kernel_id_impl.hpp"

#include "runtime/kernels/registry.hpp"
#include "runtime/kernels/variant_table.hpp"
#include "support/immortal.hpp"

#include <sycl/device_image.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace falx::runtime {
namespace {

sycl::kernel_id id_of(const image::contents& image) {
  struct table {
    std::mutex lock;
    std::map<std::string_view, ref<kernel_id_impl>> ids;
  };
  static immortal<table> known;
  const std::lock_guard guard(known->lock);
  ref<kernel_id_impl>& id = known->ids[image.id_name];
  if (!id) id = make_ref<kernel_id_impl>(image);
  return {from_impl, id};
}

/// Indexed, since making a bundle asks this of every kernel in the program.
std::vector<image::descriptor*> images_named(std::string_view id_name) {
  struct name_index {
    std::mutex lock;
    std::uint64_t version = 0;
    std::map<std::string_view, std::vector<image::descriptor*>> images;
  };
  static immortal<name_index> known;
  const std::lock_guard guard(known->lock);
  if (const std::uint64_t now = registry_version(); now != known->version) {
    known->images.clear();
    for (image::descriptor* image : registered_images())
      known->images[contents_of(*image).id_name].push_back(image);
    known->version = now;
  }
  const auto found = known->images.find(id_name);
  return found == known->images.end() ? std::vector<image::descriptor*>() : found->second;
}

} // namespace

std::vector<image::descriptor*> kernel_id_impl::images() const { return images_named(id_name); }

bool kernel_id_impl::is_compatible(const device_impl& device) const {
  const auto fits = [&](const image::contents* image) {
    return obstacle_to(*image, device).empty();
  };
  const std::vector<image::descriptor*> loaded = images();
  return !loaded.empty() && std::ranges::all_of(loaded, [&](image::descriptor* image) {
    const device_kind kind = kind_of(device);
    return fits(&contents_of(pass_for(*image, kind))) &&
           std::ranges::all_of(link(*image, kind).libraries, fits);
  });
}

std::vector<const void*> kernel_id_impl::constants() const {
  std::vector<const void*> ids;
  for (image::descriptor* image : images())
    for (const linked_kernel::constant& constant : link(*image).constants)
      ids.push_back(constant.id);
  return ids;
}

} // namespace falx::runtime

namespace sycl {

using namespace falx::runtime;

const char* kernel_id::get_name() const noexcept { return impl_->display_name.c_str(); }

kernel_id detail::find_kernel_id(const char* name) {
  const auto images = images_named(name);
  if (images.empty())
    fail(errc::runtime, "no kernel of the program has the name ", name,
         " (c++filt makes it readable)");
  return id_of(contents_of(*images.front()));
}

owned_list<kernel_id> detail::kernel_ids() {
  std::vector<kernel_id> ids;
  std::set<std::string_view> seen;
  for (falx::image::descriptor* image : registered_images())
    if (const falx::image::contents& contents = contents_of(*image);
        contents.kind != falx::image::kind::library && seen.insert(contents.id_name).second)
      ids.push_back(id_of(contents));
  return ids;
}

bool detail::runs_on(const kernel_id& kernel, const device& target) {
  return impl_of(kernel)->is_compatible(*impl_of(target));
}

} // namespace sycl
