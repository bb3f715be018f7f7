#include "ur/loader/session.hpp"

#include "selection/rules.hpp"
#include "support/log.hpp"
#include "support/setting_names.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace falx::ur {
namespace {

/// An adapter with an unusual name has none, since only running it would tell its back end.
std::optional<selection::backend> backend_of(const adapter_file& file) {
  const auto known = selection::parse_backend(file.name);
  return known ? std::optional(known->backend) : std::nullopt;
}

void skip(const failure& failed, std::vector<failure>& failures) {
  log::note(log::topic::loader, failed.name, ": skipped: ", failed.reason);
  failures.push_back(failed);
}

} // namespace

session::session() {
  settings::warn_of_unknown_names();
  const selection::rules rules;
  for (const adapter_file& file : find_adapter_files()) {
    const auto backend = backend_of(file);
    if (const auto excluded = backend ? rules.excludes(*backend) : std::nullopt)
      skip({file.name, excluded->reason, excluded->remedy, UR_FALX_FAILURE_KIND_RULED_OUT},
           failures);
    else if (backend && is_fallback(*backend))
      postponed_.push_back(file);
    else
      load(file);
  }
  native_count = adapters.size();
}

void session::complete() {
  for (const adapter_file& file : std::exchange(postponed_, {})) load(file);
}

void session::load(const adapter_file& file) try {
  std::list<adapter> opened;
  auto* const handle = opened.emplace_back(file.name, file.path).handle();
  log::note(log::topic::loader, file.name, ": loaded ", file.path);
  const std::scoped_lock lock(growing);
  // Two paths may lead to one library.
  if (std::ranges::count(adapters, handle, &adapter::handle) == 0)
    adapters.splice(adapters.end(), opened);
} catch (const failure& failed) {
  skip(failed, failures);
}

} // namespace falx::ur
