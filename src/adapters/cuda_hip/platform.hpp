#pragma once

#include "adapters/common/backend.hpp"
#include "adapters/cuda_hip/staging.hpp"

namespace falx::adapter::cuda_hip {

/// All the GPUs of one driver.
class platform final : public adapter::platform {
public:
  explicit platform(driver::identity driver_identity);

  ref<adapter::context> make_context(std::span<adapter::device* const> members) override;
  ref<adapter::context> adopt_context(ur_native_handle_t native,
                                      std::span<adapter::device* const> members,
                                      bool owned) override;

  /// What shared USM is made of. Throws if its setting is malformed.
  driver::memory_kind shared_memory_kind() const;

  const driver::identity identity;
  staging pageable_copies;
};

std::unique_ptr<backend> open_backend();

} // namespace falx::adapter::cuda_hip
