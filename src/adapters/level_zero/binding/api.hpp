// Level Zero's header, and the few facts from later versions of the API that Debian's copy lacks.
#pragma once

#include <level_zero/ze_api.h>
#include <level_zero/zes_api.h>

#include <cstdint>
#include <string_view>

namespace falx::adapter::level_zero {

inline constexpr ze_command_queue_flags_t in_order_queue = 1U << 1;
inline constexpr ze_command_list_flags_t in_order_list = 1U << 3;
inline constexpr std::string_view counter_extension = "ZE_experimental_event_pool_counter_based";

/// Each of the later structures adds one word to the structure that it is chained to.
template <std::uint32_t id> struct extension {
  static constexpr auto type = static_cast<ze_structure_type_t>(id);

  ze_structure_type_t stype = type;
  void* pNext = nullptr;
  std::uint32_t value = 0;
};

using ip_version = extension<0x1000f>;           ///< Of ze_device_properties_t.
using kernel_group_limit = extension<0x10013>;   ///< Of ze_kernel_properties_t.
using counter_based_events = extension<0x20014>; ///< Of ze_event_pool_desc_t.
inline constexpr std::uint32_t for_immediate_lists = 1U << 0;

} // namespace falx::adapter::level_zero
