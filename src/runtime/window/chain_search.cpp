#include "runtime/window/chain_search.hpp"

#include "runtime/kernels/compile_service.hpp"

namespace falx::runtime {

ref<chain_search> chain_search::start(std::vector<std::vector<kernel_action>> runs,
                                      eagerness wanted) {
  const auto made = make_ref<chain_search>();
  made->runs_ = std::move(runs);
  made->search(effort::cache_only);
  if (made->has_ended()) return made;
  const auto job = [hold = table_hold(*made->runs_.front().front().prepared.table), made] {
    made->search(effort::compile);
  };
  if (wanted == eagerness::always)
    compile_and_wait({}, job);
  else
    compile_later(urgency::better, job);
  return made;
}

void chain_search::search(effort allowed) {
  found_.clear();
  std::size_t before = 0;
  for (const std::vector<kernel_action>& run : runs_) {
    std::vector<const kernel_action*> launches;
    launches.reserve(run.size());
    for (const kernel_action& each : run) launches.push_back(&each);
    std::optional<std::vector<chain>> chains = find_chains(launches, allowed);
    if (!chains) return;
    for (chain& each : *chains) found_.emplace_back(std::move(each)).first += before;
    before += run.size();
  }
  has_ended_ = true;
}

} // namespace falx::runtime
