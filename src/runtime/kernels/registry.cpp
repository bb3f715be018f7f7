#include "runtime/kernels/registry.hpp"

#include "runtime/errors.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include <dlfcn.h>

namespace falx::runtime {
namespace {

/// A copy, since graphs and compiled kernels may outlive the library that the image came from.
struct decoded_image {
  std::vector<std::byte> bytes;
  image::contents contents;
};

struct link_for_devices {
  falx::family family;
  std::string architecture;
  const linked_kernel& kernel;
  const link_for_devices* next;
};

/// What a descriptor's runtime_state points to.
struct image_state {
  const image::contents* contents;
  /// From the portable passes.
  std::atomic<const linked_kernel*> linked = nullptr;
  std::atomic<const link_for_devices*> other_links = nullptr;
};

struct registration {
  std::uint64_t order;
  std::size_t files;
};

struct registry {
  std::mutex mutex;
  /// Held, before the other, to unregister.
  std::mutex unloading;
  std::map<image::descriptor*, registration> loaded;
  std::uint64_t registrations = 0;
  std::atomic<std::uint64_t> version = 0;
  std::map<image::digest, decoded_image> decoded;
  std::deque<image_state> states;
  std::deque<linked_kernel> linked;
  std::deque<link_for_devices> other_links;
  std::deque<image::contents> extended;
  std::map<cache::key, std::uint32_t> numbers;
  std::map<cache::key, linked_kernel> fused;
};

registry& the_registry() {
  static immortal<registry> instance;
  return *instance;
}

decoded_image decode(const image::descriptor& image) {
  if (image.version > image::format_version)
    fail(errc::invalid, "a kernel has image format ", image.version, ", and this Falx reads up to ",
         image::format_version, ". Run the program with the Falx that built it, or a newer one.");
  try {
    decoded_image result{{image.bytes, image.bytes + image.size}};
    result.contents = image::decode(result.bytes);
    if (result.contents.symbols.size() != image.symbol_count)
      throw error("a kernel image is damaged: its symbols do not match its descriptor's");
    return result;
  } catch (const error& cause) {
    fail(errc::invalid, cause.what());
  }
}

image_state& state_of(image::descriptor& image) {
  const std::atomic_ref slot(image.runtime_state);
  if (void* known = slot.load(std::memory_order_acquire)) return *static_cast<image_state*>(known);

  decoded_image fresh = decode(image);
  const image::digest digest = fresh.contents.digest;
  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  if (!slot.load(std::memory_order_relaxed)) {
    const decoded_image& kept = all.decoded.try_emplace(digest, std::move(fresh)).first->second;
    slot.store(&all.states.emplace_back(&kept.contents), std::memory_order_release);
  }
  return *static_cast<image_state*>(slot.load(std::memory_order_relaxed));
}

const void* file_of(const void* address) {
  Dl_info place{};
  dladdr(address, &place);
  return place.dli_fbase;
}

/// Several shared libraries may define a function. The one that the host would call wins.
image::descriptor* find_library(const std::string& function, const void* on_host) {
  image::descriptor* found = nullptr;
  for (image::descriptor* candidate : registered_images()) {
    if (std::ranges::count(contents_of(*candidate).exports, function) == 0) continue;
    if (file_of(candidate) == file_of(on_host)) return candidate;
    if (!found) found = candidate;
  }
  return found;
}

void add_symbols(linked_kernel& kernel, image::descriptor& part, const device_kind& device) {
  const image::contents& contents = contents_of(part);
  for (std::size_t index = 0; index < contents.symbols.size(); ++index) {
    const image::symbol& symbol = contents.symbols[index];
    if (symbol.kind == image::symbol_kind::other_pass) {
      kernel.has_other_passes = true;
      continue;
    }
    if (symbol.kind == image::symbol_kind::device_global) {
      kernel.globals.push_back({part.symbols[index], symbol.object_size});
      kernel.addresses.push_back({&contents, symbol.name, 0});
      continue;
    }
    if (symbol.kind == image::symbol_kind::specialization_id) {
      kernel.constants.push_back({&contents, &symbol, part.symbols[index]});
      continue;
    }
    if (std::ranges::any_of(kernel.libraries, [&](const image::contents* library) {
          return std::ranges::count(library->exports, symbol.name) != 0;
        }))
      continue;
    image::descriptor* library = find_library(symbol.name, part.symbols[index]);
    if (!library)
      fail(errc::build, "kernel ", kernel.image->display_name, " calls ", symbol.name,
           ", which has no definition for devices. Mark its definition SYCL_EXTERNAL, and compile ",
           "that file with falx++.");
    library = &pass_for(*library, device);
    kernel.libraries.push_back(&contents_of(*library));
    add_symbols(kernel, *library, device);
  }
}

/// Makes `extended`, a copy of the kernel's image, stand in for that.
void add_addresses(linked_kernel& kernel, image::contents& extended) {
  constexpr std::uint32_t size = sizeof(void*);
  extended.closure_alignment = std::max(extended.closure_alignment, size);
  for (jit::named_address& each : kernel.addresses) {
    each.offset = (extended.closure_size + size - 1) / size * size;
    extended.closure_size = each.offset + size;
    extended.fields.push_back({image::field_kind::pointer, each.offset, size, -1});
    if (each.image == kernel.image) each.image = &extended;
  }
  for (linked_kernel::constant& each : kernel.constants)
    if (each.user == kernel.image) each.user = &extended;
  kernel.image = &extended;
}

void add_without_line(cache::key_builder& digest, image::contents part) {
  part.name = part.id_name = "";
  std::erase_if(part.symbols, [](const image::symbol& each) {
    return each.kind == image::symbol_kind::other_pass;
  });
  if (const std::size_t colon = part.display_name.rfind(':');
      colon != std::string::npos && parse_unsigned(part.display_name.substr(colon + 1)))
    part.display_name.resize(colon);
  digest.add_bytes(std::exchange(part.bitcode, {})).add_bytes(image::encode(part));
}

const linked_kernel& link_afresh(image::descriptor& image, const device_kind& device) {
  image::descriptor& chosen = pass_for(image, device);
  linked_kernel fresh{.image = &contents_of(chosen), .descriptor = &image};
  add_symbols(fresh, chosen, device);
  cache::key_builder digest;
  digest.add(fresh.image->digest);
  for (const image::contents* library : fresh.libraries) digest.add(library->digest);
  fresh.digest = digest.finish();
  cache::key_builder movable;
  add_without_line(movable, *fresh.image);
  for (const image::contents* library : fresh.libraries) add_without_line(movable, *library);
  fresh.movable_digest = movable.finish();

  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  if (!fresh.globals.empty()) add_addresses(fresh, all.extended.emplace_back(*fresh.image));
  fresh.number = all.numbers.try_emplace(fresh.digest, all.numbers.size()).first->second;
  return all.linked.emplace_back(std::move(fresh));
}

} // namespace

std::vector<image::descriptor*> registered_images() {
  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  std::vector<image::descriptor*> images;
  images.reserve(all.loaded.size());
  for (const auto& entry : all.loaded) images.push_back(entry.first);
  std::ranges::sort(images, {}, [&](image::descriptor* each) { return all.loaded[each].order; });
  return images;
}

void with_registered_images(const std::function<void(std::span<image::descriptor* const>)>& use) {
  const std::lock_guard lock(the_registry().unloading);
  use(registered_images());
}

std::uint64_t registry_version() { return the_registry().version; }

const image::contents& contents_of(image::descriptor& image) { return *state_of(image).contents; }

device_kind kind_of(jit::instruction_set isa, std::string_view architecture) {
  if (isa == jit::instruction_set::ptx) return {family::nvidia, architecture};
  if (isa == jit::instruction_set::amdgpu) return {family::amd, architecture};
  return {};
}

image::descriptor& pass_for(image::descriptor& image, const device_kind& device) {
  const auto fitness = [&](image::descriptor& each) {
    return contents_of(each).pass.fitness_for(device.family, device.architecture);
  };
  image::descriptor* best = &image;
  for (std::size_t index = 0; const image::symbol& symbol : contents_of(image).symbols) {
    auto* other = static_cast<image::descriptor*>(const_cast<void*>(image.symbols[index++]));
    if (symbol.kind == image::symbol_kind::other_pass && fitness(*other) > fitness(*best))
      best = other;
  }
  return *best;
}

bool stands_alone(image::descriptor& image, const device_kind& device) {
  const auto has_no_needs = [](image::descriptor& each) {
    return std::ranges::all_of(contents_of(each).symbols, [](const image::symbol& symbol) {
      return symbol.kind == image::symbol_kind::other_pass;
    });
  };
  return has_no_needs(image) && has_no_needs(pass_for(image, device));
}

const linked_kernel& link(image::descriptor& image, const device_kind& device) {
  image_state& state = state_of(image);
  const linked_kernel* portable = state.linked.load(std::memory_order_acquire);
  if (!portable) state.linked.store(portable = &link_afresh(image, {}), std::memory_order_release);
  if (!portable->has_other_passes || device.family == family::portable) return *portable;

  for (const auto* each = state.other_links.load(std::memory_order_acquire); each;
       each = each->next)
    if (each->family == device.family && each->architecture == device.architecture)
      return each->kernel;
  const linked_kernel& fresh = link_afresh(image, device);
  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  state.other_links = &all.other_links.emplace_back(device.family, std::string(device.architecture),
                                                    fresh, state.other_links);
  return fresh;
}

const linked_kernel& keep_fused(linked_kernel fused, image::contents image) {
  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  const cache::key digest = fused.digest;
  const auto [place, is_new] = all.fused.try_emplace(digest, std::move(fused));
  if (is_new) {
    place->second.image = &all.extended.emplace_back(std::move(image));
    place->second.number = all.numbers.try_emplace(digest, all.numbers.size()).first->second;
  }
  return place->second;
}

} // namespace falx::runtime

using falx::image::descriptor;

[[gnu::visibility("default")]] void __falx_register_images(descriptor* const* images,
                                                           std::size_t count) {
  auto& all = falx::runtime::the_registry();
  const std::lock_guard lock(all.mutex);
  ++all.version;
  for (descriptor* each : std::span(images, count))
    ++all.loaded.try_emplace(each, all.registrations++, 0).first->second.files;
}

[[gnu::visibility("default")]] void __falx_unregister_images(descriptor* const* images,
                                                             std::size_t count) {
  auto& all = falx::runtime::the_registry();
  const std::scoped_lock lock(all.unloading, all.mutex);
  ++all.version;
  for (descriptor* each : std::span(images, count)) {
    const auto entry = all.loaded.find(each);
    if (entry != all.loaded.end() && --entry->second.files == 0) all.loaded.erase(entry);
  }
}
