#include "runtime/window/fused_launch.hpp"

#include "abi/cpu_kernel.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

const image::contents& image_of(const placed_launch& part) {
  return *part.launch.prepared.kernel->image;
}

/// Builds the kernel, and the closure that goes with it.
class kernel_joiner {
public:
  explicit kernel_joiner(std::span<const placed_launch> parts) {
    const image::contents& last = image_of(parts.back());
    image_ = {.kind = last.kind,
              .dimensions = last.dimensions,
              .required_local_size = last.required_local_size,
              .required_sub_group_size = last.required_sub_group_size};
    std::size_t last_barrier = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const placed_launch& next = parts[index];
      const bool waits = std::ranges::any_of(
          parts.subspan(last_barrier, index - last_barrier), [&](const placed_launch& earlier) {
            return dependence_between(earlier.touches, next.touches, next.counts) ==
                   dependence::own_group;
          });
      if (waits) last_barrier = index;
      add(next, waits);
    }
  }

  const linked_kernel& finish() {
    image_.closure_size = closure.size();
    image_.name = image_.id_name = image_.display_name = join(names_, " + ");
    const auto equalities = std::as_bytes(std::span(kernel_.equal_fields));
    kernel_.digest = digest_.add_bytes(equalities).finish();
    kernel_.movable_digest = movable_digest_.add_bytes(equalities).finish();
    return keep_fused(std::move(kernel_), std::move(image_));
  }

  byte_vector closure;

private:
  void add(const placed_launch& part, bool follows_barrier) {
    const linked_kernel& own = *part.launch.prepared.kernel;
    const auto start =
        static_cast<std::uint32_t>(abi::round_up(closure.size(), own.image->closure_alignment));
    closure.resize(start);
    closure.insert(closure.end(), part.launch.closure.begin(), part.launch.closure.end());
    kernel_.parts.push_back({own.image, own.libraries, own.addresses, start, follows_barrier});
    digest_.add(own.digest, follows_barrier);
    movable_digest_.add(own.movable_digest, follows_barrier);
    names_.push_back(own.image->display_name);
    image_.features |= own.image->features;
    image_.closure_alignment = std::max(image_.closure_alignment, own.image->closure_alignment);
    const std::size_t earlier_fields = fixed_.size();
    for (image::field field : own.image->fields) {
      const bool is_fixed = part.pattern.fixes(field.offset) && field.capture >= 0 &&
                            field.kind != image::field_kind::local_slot;
      field.offset += start;
      if (is_fixed && share(field, earlier_fields)) continue;
      image_.fields.push_back(field);
      if (is_fixed) fixed_.push_back(field);
    }
  }

  /// Where two parts name one address with one field, the compiler can pass values between them.
  bool share(const image::field& field, std::size_t candidates) {
    const auto size_of = [](const image::field& each) { return std::min(each.size, 8U); };
    const auto value_of = [&](const image::field& each) {
      return std::tuple(each.kind == image::field_kind::scalar, size_of(each),
                        read_field(closure.data(), each.offset, size_of(each)));
    };
    const auto earlier = std::span(fixed_).first(candidates);
    const auto twin = std::ranges::find(earlier, value_of(field), value_of);
    if (twin != earlier.end())
      kernel_.equal_fields.push_back({field.offset, size_of(field), twin->offset});
    return twin != earlier.end();
  }

  linked_kernel kernel_{};
  image::contents image_;
  std::vector<std::string> names_;
  /// Those of the image's fields that keep their values.
  std::vector<image::field> fixed_;
  cache::key_builder digest_;
  cache::key_builder movable_digest_;
};

/// The number of a reduction's groups decides the order of its operations.
void keep_groups_of(const prepared_launch& last, prepared_launch& fused) {
  if (fused.kernel->image->kind != image::kind::looped) return;
  std::ranges::copy(last.block.global_size, fused.block.global_size);
  std::ranges::copy(last.block.group_count, fused.block.group_count);
  std::ranges::copy(last.block.grid, fused.block.grid);
  fused.scratch_bytes = last.scratch_bytes;
}

} // namespace

std::optional<fused_launch> fused_launch::of(std::span<const placed_launch> parts, effort allowed) {
  kernel_joiner joiner(parts);
  const linked_kernel& kernel = joiner.finish();
  const kernel_action& last = parts.back().launch;
  kernel_action launch{last.launch, kernel.image, std::move(joiner.closure), last.local_bytes,
                       last.local_alignment};
  launch.launch.image = nullptr;
  launch.launch.closure = launch.closure.data();
  const variant_table& home = *last.prepared.table;
  launch.prepared = prepare_fused(home.context, *home.device, kernel, launch.launch,
                                  launch.local_bytes, launch.local_alignment, allowed);
  if (launch.prepared.empty()) return std::nullopt;
  if (launch.prepared.code->traits.relaxed_arithmetic ||
      (kernel.image->kind == image::kind::looped &&
       launch.prepared.block.local_size[0] != last.prepared.block.local_size[0]))
    fail(errc::build, "it might round otherwise");
  keep_groups_of(last.prepared, launch.prepared);
  return fused_launch(std::move(launch));
}

bool fused_launch::update(std::span<const kernel_action* const> parts, std::uint64_t runs) {
  for (std::size_t index = 0; index < parts.size(); ++index)
    std::ranges::copy(parts[index]->closure,
                      launch_.closure.begin() + launch_.prepared.kernel->parts[index].offset);
  const bool has_other_code = launch_.take_best_code(runs);
  keep_groups_of(parts.back()->prepared, launch_.prepared);
  return has_other_code;
}

std::size_t fused_closure_bytes(std::span<const placed_launch> parts) {
  std::size_t bytes = 0;
  for (const placed_launch& each : parts)
    bytes = abi::round_up(bytes, image_of(each).closure_alignment) + image_of(each).closure_size;
  return bytes;
}

} // namespace falx::runtime
