// Promises about an accessor. The JIT sees offsets and overlaps for itself, so only the run-time
// properties among them count.
#pragma once

#include <sycl/property_list.hpp>

namespace sycl::ext::oneapi {

namespace property {
struct no_alias {};
struct no_offset {};
} // namespace property

inline constexpr property::no_alias no_alias;
inline constexpr property::no_offset no_offset;

template <class... Properties> class accessor_property_list : public property_list {
public:
  accessor_property_list(Properties... properties) { (take(properties), ...); }

  template <class Property> static constexpr bool has_property() noexcept {
    return (std::is_same_v<Property, Properties> || ...);
  }

private:
  void take(property::no_alias) {}
  void take(property::no_offset) {}
  template <class Property> void take(const Property& property) { add(property); }
};

} // namespace sycl::ext::oneapi
