#include "runtime/kernels/guesses.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/supply.hpp"
#include "support/shared_library.hpp"

#include <ranges>

namespace falx::runtime {
namespace {

/// For each background thread, at the first miss; and in all, at each later one.
constexpr std::size_t guesses_at_a_time = 4;
/// A CPU's general code takes several times as long to compile as a launch's own.
constexpr std::size_t fewest_threads_to_guess_for_a_cpu = 4;
/// The search goes no further than this through the program's kernels, in each direction.
constexpr std::ptrdiff_t reach = 256;

std::optional<code_build> guess_for(image::descriptor& image, const code_build& missed) try {
  // A reduction's result depends on its code's registers, so it never runs a stand-in.
  const image::kind kind = contents_of(image).kind;
  if (kind == image::kind::library || kind == image::kind::looped) return std::nullopt;
  // Constants have no values yet, and finding a function takes the dynamic loader's lock.
  const device_kind device = kind_of(*missed.table().device);
  if (!stands_alone(image, device)) return std::nullopt;
  const linked_kernel& kernel = link(image, device);
  variant_table& table = variant_table::of(missed.table().context, *missed.table().device, kernel);
  if (table.is_known.exchange(true)) return std::nullopt;
  return code_build(table, kernel, {{general_shape(*kernel.image, {})}}, missed.setup());
} catch (const sycl::exception&) {
  return std::nullopt; // Its own launch will say so.
}

} // namespace

void guess_next_kernels(const code_build& missed) {
  const std::size_t threads = background_threads();
  if (threads == 0 || missed.setup().is_observed() || is_called_by_dynamic_loader()) return;
  if (!missed.table().device->model().gpu && threads < fewest_threads_to_guess_for_a_cpu) return;
  static std::atomic<bool> has_guessed = false;
  const std::size_t wanted = guesses_at_a_time * (has_guessed.exchange(true) ? 1 : threads);

  std::vector<code_build> guesses;
  with_registered_images([&](std::span<image::descriptor* const> images) {
    const std::ptrdiff_t own =
        std::ranges::find(images, missed.kernel().descriptor) - images.begin();
    // Programs tend to launch their kernels in the order in which they define them.
    for (const int direction : {1, -1})
      for (std::ptrdiff_t at = own + direction;
           at >= 0 && at < std::ssize(images) && std::abs(at - own) <= reach &&
           guesses.size() < wanted;
           at += direction)
        if (const auto build = guess_for(*images[at], missed)) guesses.push_back(*build);
  });
  for (const code_build& build : std::views::reverse(guesses))
    compile_later(urgency::guessed, [hold = table_hold(build.table()), build] {
      if (build.table().count(false) == 0 && !build.table().is_being_filled)
        add_variant(build, build.compile());
    });
}

} // namespace falx::runtime
