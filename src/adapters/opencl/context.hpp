#pragma once

#include "adapters/common/context.hpp"
#include "adapters/opencl/device.hpp"

namespace falx::adapter::opencl {

class context final : public adapter::context {
public:
  context(std::span<adapter::device* const> members, owned<cl_context> handle);

  ur_native_handle_t native() override { return to_native(id()); }
  ref<adapter::queue> make_queue(adapter::device& target, ur_queue_flags_t flags) override;
  ref<adapter::program>
  make_program(std::span<adapter::device* const> targets,
               std::span<const std::span<const std::uint8_t>> binaries) override;
  ref<adapter::program> make_program_from_il(std::span<const std::uint8_t> il) override;
  ref<adapter::queue> adopt_queue(ur_native_handle_t native, adapter::device* target,
                                  ur_queue_flags_t flags, bool given) override;
  ref<adapter::event> adopt_event(ur_native_handle_t native, bool given) override;
  ref<adapter::program> adopt_program(ur_native_handle_t native, bool given) override;

  cl_context id() const { return handle_.get(); }
  /// As the driver knows them.
  std::vector<void*> blocks();

  const memory_model& memory;

private:
  void* allocate_block(const allocation& request) override;
  void free_block(const allocation& block) noexcept override;

  owned<cl_context> handle_;
  std::mutex mutex_;
  /// From an allocation's address to its block, which starts earlier if it had to be aligned.
  std::map<void*, void*> blocks_;
};

} // namespace falx::adapter::opencl
