#include "runtime/kernels/variants.hpp"

#include <bit>

namespace falx::runtime {

/// A context's variant sets, by the kernel's number. Entries never move, so reading takes no lock.
class variant_table : public context_attachment {
public:
  explicit variant_table(context_impl& context) : context_(context) {}
  ~variant_table() override {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      slot* slots = levels_[level];
      for (std::size_t index = 0; slots && index < size_of(level); ++index)
        delete slots[index].load();
      delete[] slots;
    }
  }

  variant_set& at(device_impl& device, const linked_kernel& kernel) {
    const std::size_t place = kernel.number + size_of(0);
    const std::size_t level = std::bit_width(place / size_of(0)) - 1;
    const std::size_t index = place - size_of(level);
    if (const slot* slots = levels_[level].load(std::memory_order_acquire))
      if (variant_set* found = find(slots[index], device)) return *found;

    const std::lock_guard lock(adding_);
    if (!levels_[level]) levels_[level] = new slot[size_of(level)]();
    slot& first = levels_[level].load()[index];
    if (variant_set* found = find(first, device)) return *found;
    auto* fresh = new variant_set(context_, device, kernel);
    fresh->sibling_.reset(first.load());
    first = fresh;
    return *fresh;
  }

private:
  using slot = std::atomic<variant_set*>;

  static constexpr std::size_t size_of(std::size_t level) { return std::size_t{64} << level; }

  static variant_set* find(const slot& first, const device_impl& device) {
    variant_set* each = first.load(std::memory_order_acquire);
    while (each && each->device_.get() != &device) each = each->sibling_.get();
    return each;
  }

  context_impl& context_;
  std::mutex adding_;
  std::array<std::atomic<slot*>, 27> levels_{};
};

variant_set& variant_set::of(context_impl& context, device_impl& device,
                             const linked_kernel& kernel) {
  return context.attachment<variant_table>(attachment_slot::kernels).at(device, kernel);
}

} // namespace falx::runtime
