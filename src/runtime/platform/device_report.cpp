#include "runtime/platform/inventory.hpp"

namespace sycl {

detail::owned_list<detail::text> detail::describe_absence(std::size_t index) {
  const std::vector<ext::falx::absence>& all = falx::runtime::inventory::get().absences();
  if (index >= all.size()) return {};
  const auto& [what, label, name, reason, remedy] = all[index];
  return std::vector<std::string>{what == ext::falx::absence::kind::device ? "device" : "backend",
                                  label, name, reason, remedy};
}

detail::text detail::label_of(const device& which) { return impl_of(which)->label(); }

const char* ext::falx::get_name(aspect which) { return ::falx::runtime::name_of(which); }

} // namespace sycl
