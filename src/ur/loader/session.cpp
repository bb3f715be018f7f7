#include "ur/loader/session.hpp"

#include "selection/rules.hpp"
#include "support/log.hpp"
#include "ur/loader/discovery.hpp"

#include <algorithm>

namespace falx::ur {
namespace {

/// Throws failure. An adapter with an unusual name is never ruled out, since only running it would
/// tell its back end.
void check_is_wanted(const selection::rules& rules, const std::string& name) {
  const auto known = selection::parse_backend(name);
  if (const auto excluded = known ? rules.excludes(known->backend) : std::nullopt)
    throw failure{name, excluded->reason, excluded->remedy, UR_FALX_FAILURE_KIND_RULED_OUT};
}

} // namespace

session::session() {
  const selection::rules rules;
  for (const adapter_file& file : find_adapter_files()) {
    try {
      check_is_wanted(rules, file.name);
      auto* const handle = adapters.emplace_back(file.name, file.path).handle();
      // Two paths may lead to one library.
      if (std::ranges::count(adapters, handle, &adapter::handle) > 1) adapters.pop_back();
      log::note(log::topic::loader, file.name, ": loaded ", file.path);
    } catch (const failure& failed) {
      log::note(log::topic::loader, file.name, ": skipped: ", failed.reason);
      failures.push_back(failed);
    }
  }
}

} // namespace falx::ur
