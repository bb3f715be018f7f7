// sycl_ext_oneapi_peer_access: one device's kernels use another's device memory.
#include "runtime/platform/device_impl.hpp"
#include "support/immortal.hpp"

#include <set>

namespace sycl {

using namespace ::falx::runtime;

namespace {

struct enabled_pairs {
  std::mutex mutex;
  std::set<std::pair<ur_device_handle_t, ur_device_handle_t>> pairs;
};

void set_peer_access(const device_impl& user, const device_impl& owner, bool enabled) {
  static ::falx::immortal<enabled_pairs> known;
  const std::lock_guard lock(known->mutex);
  const std::pair pair(user.handle(), owner.handle());
  if (known->pairs.contains(pair) == enabled)
    fail(errc::invalid, "the access of ", user.description(), " to ", owner.description(),
         enabled ? " is enabled already" : " is not enabled");
  if (enabled) {
    FALX_UR(user, urUsmP2PEnablePeerAccessExp, user.handle(), owner.handle());
    known->pairs.insert(pair);
  } else {
    FALX_UR(user, urUsmP2PDisablePeerAccessExp, user.handle(), owner.handle());
    known->pairs.erase(pair);
  }
}

} // namespace

bool device::ext_oneapi_can_access_peer(const device& peer, ext::oneapi::peer_access what) const {
  if (peer == *this) return true;
  if (&peer.impl_->platform() != &impl_->platform() ||
      impl_->optional_info<ur_bool_t>(UR_DEVICE_INFO_USM_P2P_SUPPORT_EXP) == 0)
    return false;
  const auto query = what == ext::oneapi::peer_access::access_supported
                         ? UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT
                         : UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT;
  int answer = 0;
  FALX_UR(*impl_, urUsmP2PPeerAccessGetInfoExp, impl_->handle(), peer.impl_->handle(), query,
          sizeof answer, &answer, nullptr);
  return answer != 0;
}

void device::ext_oneapi_enable_peer_access(const device& peer) const {
  if (!ext_oneapi_can_access_peer(peer))
    fail(errc::invalid, impl_->description(), " cannot access the memory of ",
         peer.impl_->description());
  if (peer != *this) set_peer_access(*impl_, *peer.impl_, true);
}

void device::ext_oneapi_disable_peer_access(const device& peer) const {
  if (peer != *this) set_peer_access(*impl_, *peer.impl_, false);
}

} // namespace sycl
