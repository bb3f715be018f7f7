#include "runtime/kernels/variant_table.hpp"

#include "abi/group_size.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <bit>
#include <memory_resource>

namespace falx::runtime {
namespace {

constexpr std::size_t kept_sets_of_constants = 32;

bool specialising_is_on() {
  try {
    return settings::flag("FALX_SPECIALISE").value_or(true) && jit_is_installed();
  } catch (const setting_error& cause) {
    fail(errc::invalid, cause.what());
  }
}

void check_runs_on(const device_impl& device, const linked_kernel& kernel) {
  std::string obstacle = obstacle_to(*kernel.image, device);
  for (const image::contents* library : kernel.libraries)
    if (obstacle.empty()) obstacle = obstacle_to(*library, device);
  if (!obstacle.empty())
    fail(errc::kernel_not_supported, "kernel ", kernel.image->display_name, " cannot run on ",
         device.description(), ": ", obstacle);
}

} // namespace

/// A context's tables, by the kernel's number. Entries never move, so reading takes no lock.
class table_index : public context_attachment {
public:
  explicit table_index(context_impl& context) : context_(context) {}
  ~table_index() override {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      slot* slots = levels_[level];
      for (std::size_t index = 0; slots && index < size_of(level); ++index)
        if (variant_table* first = slots[index]) first->release();
      delete[] slots;
    }
  }

  variant_table& at(device_impl& device, const linked_kernel& kernel) {
    const std::size_t place = kernel.number + size_of(0);
    const std::size_t level = std::bit_width(place / size_of(0)) - 1;
    const std::size_t index = place - size_of(level);
    if (const slot* slots = levels_[level].load(std::memory_order_acquire))
      if (variant_table* found = find(slots[index], device)) return *found;

    const std::lock_guard lock(adding_);
    if (!levels_[level]) levels_[level] = new slot[size_of(level)]();
    slot& first = levels_[level].load()[index];
    if (variant_table* found = find(first, device)) return *found;
    check_runs_on(device, kernel);
    auto* fresh = new variant_table(context_, device, kernel, {});
    fresh->retain();
    fresh->sibling_ = first.load();
    if (variant_table* former = first.exchange(fresh)) former->release();
    return *fresh;
  }

private:
  /// It holds a reference.
  using slot = std::atomic<variant_table*>;

  static constexpr std::size_t size_of(std::size_t level) { return std::size_t{64} << level; }

  static variant_table* find(const slot& first, const device_impl& device) {
    variant_table* each = first.load(std::memory_order_acquire);
    while (each && each->device.get() != &device) each = each->sibling_.get();
    return each;
  }

  context_impl& context_;
  std::mutex adding_;
  std::array<std::atomic<slot*>, 27> levels_{};
};

variant_table& variant_table::of(context_impl& context, device_impl& device,
                                 const linked_kernel& kernel) {
  return context.attachment<table_index>(attachment_slot::kernels).at(device, kernel);
}

variant_table::variant_table(context_impl& in, device_impl& on, const linked_kernel& kernel,
                             std::vector<std::byte> values)
    : context(in), device(&on), pointer_offsets(runtime::pointer_offsets(*kernel.image)),
      constants(std::move(values)), specialises(specialising_is_on()),
      fixes_sizes((!on.model().gpu || on.model().gpu->greatest_coarsening > 1) &&
                  (kernel.image->kind == image::kind::range ||
                   kernel.image->kind == image::kind::nd_range)) {}

variant_table::~variant_table() {
  for (variant* each : newest_)
    while (each) delete std::exchange(each, each->older);
}

ref<variant_table> variant_table::with_constants(const linked_kernel& kernel,
                                                 std::span<const specialization_value> values,
                                                 ref<variant_table>& dropped) {
  std::array<std::byte, 256> room;
  std::pmr::monotonic_buffer_resource arena(room.data(), room.size());
  std::pmr::vector<std::byte> wanted(&arena);
  for (const linked_kernel::constant& each : kernel.constants) {
    const auto given = std::ranges::find(values, each.id, &specialization_value::id);
    const auto* value =
        given != values.end() ? given->bytes.data() : static_cast<const std::byte*>(each.id);
    wanted.insert(wanted.end(), value, value + each.symbol->size);
  }

  const std::lock_guard lock(filling);
  auto found = std::ranges::find_if(by_constants_, [&](const ref<variant_table>& each) {
    return std::ranges::equal(each->constants, wanted);
  });
  if (found == by_constants_.end()) {
    const ref<variant_table> fresh =
        new variant_table(context, *device, kernel, {wanted.begin(), wanted.end()});
    if (by_constants_.size() < kept_sets_of_constants) by_constants_.emplace_back();
    found = by_constants_.end() - 1;
    dropped = std::exchange(*found, fresh);
  }
  std::rotate(by_constants_.begin(), found, found + 1);
  return by_constants_.front();
}

variant* variant_table::find(const signature& seen, const std::byte* closure,
                             const range_size& size) const {
  for (const bool steady : {true, false})
    for (variant* each = newest_[steady].load(std::memory_order_acquire); each; each = each->older)
      if (each->assumes.signature == seen && each->assumes.allow(closure, size)) return each;
  return nullptr;
}

variant* variant_table::find(const conditions& exactly) const {
  for (variant* each : newest_)
    for (; each; each = each->older)
      if (each->assumes == exactly) return each;
  return nullptr;
}

const loaded_code* variant_table::find_stand_in(const signature& seen,
                                                const std::byte* closure) const {
  for (const variant* each = newest_[0]; each; each = each->older)
    if (each->has_own_code && implies(seen, each->assumes.signature) &&
        each->assumes.allow(closure, {}))
      return each->best;
  return nullptr;
}

variant& variant_table::add(std::unique_ptr<variant> fresh) {
  const std::lock_guard lock(adding_);
  if (variant* raced = find(fresh->assumes)) return *raced;
  ++counts_[fresh->is_steady];
  fresh->older = newest_[fresh->is_steady];
  newest_[fresh->is_steady] = fresh.get();
  return *fresh.release();
}

const loaded_code& variant_table::keep(std::unique_ptr<loaded_code> code) {
  const std::lock_guard lock(adding_);
  return *code_.emplace_back(std::move(code));
}

std::string lack_of_code(const image::contents& image, const device_kind& device) {
  const auto [present_for, in_doubt_for] = image.missing;
  if (present_for == 0 && (in_doubt_for & bit_of(device.family)) == 0) return {};
  std::string text = "it is empty in the pass that this device gets";
  for (const family each : families)
    if ((present_for & bit_of(each)) != 0 && each != image.pass.family)
      text += concat(", and not under ", names_of(each).macro);
  const family_names& own = names_of(device.family);
  if (image.pass.family == device.family)
    return concat(text, ". That is the pass of -fsycl-targets=", own.target, ", under ", own.macro,
                  ": give the kernel code there, or choose another device");
  return concat(text, ". Build it with -fsycl-targets=", own.target,
                " --offload-arch=", device.architecture, ", and mend what that pass warns of");
}

std::string obstacle_to(const image::contents& image, const device_impl& device) {
  if (std::string lack = lack_of_code(image, kind_of(device)); !lack.empty()) return lack;
  std::vector<sycl::aspect> needed;
  if ((image.features & image::uses_fp16) != 0) needed.push_back(sycl::aspect::fp16);
  if ((image.features & image::uses_fp64) != 0) needed.push_back(sycl::aspect::fp64);
  if ((image.features & image::uses_atomic64) != 0) needed.push_back(sycl::aspect::atomic64);
  for (const std::uint32_t each : image.required_aspects) needed.push_back(sycl::aspect(each));
  for (const sycl::aspect each : needed)
    if (!device.has(each)) return concat("it needs aspect::", name_of(each));

  const device_limits& limits = device.limits();
  if (const std::uint32_t size = image.required_sub_group_size;
      size != 0 && std::ranges::count(limits.sub_group_sizes, size) == 0 &&
      (kind_of(device).family == family::portable ||
       !abi::fits_in_warp(size, limits.sub_group_sizes.back())))
    return concat("it needs sub-groups of ", size,
                  ", which is none of the device's sub_group_sizes");

  std::uint64_t group_size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    group_size *= image.required_local_size[axis];
    if (image.required_local_size[axis] > limits.max_local_size[axis] ||
        group_size > limits.max_work_group_size)
      return "its reqd_work_group_size is more than the device allows";
  }
  return {};
}

} // namespace falx::runtime
