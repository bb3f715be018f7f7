#include "runtime/platform/inventory.hpp"

namespace sycl::ext::falx {

std::vector<absence> get_absences() { return ::falx::runtime::inventory::get().absences(); }

std::string to_string(const absence& missing) {
  std::string text = ::falx::concat(missing.label, missing.name.empty() ? "" : " ", missing.name,
                                    "\n    reason: ", missing.reason);
  if (!missing.remedy.empty()) text += "\n    remedy: " + missing.remedy;
  return text;
}

std::string get_label(const device& which) { return impl_of(which)->label(); }

const char* get_name(aspect which) { return ::falx::runtime::name_of(which); }

} // namespace sycl::ext::falx
