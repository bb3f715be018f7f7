#include "adapters/common/backend.hpp"
#include "adapters/cpu/context.hpp"
#include "adapters/cpu/device.hpp"
#include "adapters/cpu/loaded_binary.hpp"
#include "support/settings.hpp"
#include "support/version.hpp"

namespace falx::cpu {

platform::platform(topology found) : machine(std::move(found)) {
  name = "Falx native CPU";
  vendor = "Falx";
  version = falx::version();
  devices.emplace_back(adapter::make<device>(*this, machine.units));
}

adapter::ref<adapter::context> platform::make_context(std::span<adapter::device* const> members) {
  return adapter::make<context>(members, machine.memory_bytes);
}

adapter::ref<adapter::device> platform::adopt_device(ur_native_handle_t native) {
  return adapter::from_own_native<adapter::device>(native);
}

} // namespace falx::cpu

namespace falx::adapter {

const ur_backend_t backend_id = UR_BACKEND_NATIVE_CPU;

std::unique_ptr<backend> open_backend() {
  cpu::topology machine =
      cpu::discover_topology(settings::number("FALX_CPU_THREADS", 1, cpu::job::most_seats),
                             cpu::read_cgroup_limits(), nullptr, rank_that_shares_the_node());
  log_line(UR_LOGGER_LEVEL_INFO, concat("the CPU device has ", machine.units.size(), " threads"));
  cpu::lasting_folder();
  auto opened = std::make_unique<backend>();
  opened->platforms.emplace_back(make<cpu::platform>(std::move(machine)));
  return opened;
}

} // namespace falx::adapter
