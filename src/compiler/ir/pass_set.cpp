#include "compiler/ir/pass_set.hpp"

#include "compiler/ir/embed.hpp"

namespace falx::compiler {
namespace {

const finished_image* image_in(const pass_images& pass, llvm::GlobalValue& function) {
  const auto* found = pass.images.find(&function);
  return pass.has_failed || found == pass.images.end() ? nullptr : &found->second;
}

} // namespace

pass_images& pass_set::place_of(const pass_user::pass& pass) {
  if (passes_.empty() || passes_.back().pass.target != pass.target) passes_.push_back({pass});
  return passes_.back();
}

void pass_set::add(pass_images made) { place_of(made.pass) = std::move(made); }

void pass_set::note_failure(const pass_user::pass& pass) {
  place_of(pass).has_failed = true;
  failed_ |= bit_of(pass.target.family);
}

bool pass_set::has_empty_kernel() const {
  return llvm::is_contained(llvm::make_second_range(passes_.front().has_work), false);
}

image::missing_code pass_set::missing_in(const pass_images& pass,
                                         llvm::GlobalValue& function) const {
  if (pass.has_work.lookup_or(&function, true)) return {};
  image::missing_code missing;
  for (const pass_images& other : passes_) {
    const std::uint8_t bit = bit_of(other.pass.target.family);
    if (other.has_work.lookup(&function)) missing.present_for |= bit;
    if (other.has_failed && !other.has_work.contains(&function)) missing.in_doubt_for |= bit;
  }
  if ((failed_ & bit_of(family::portable)) != 0)
    for (const family each : families) missing.in_doubt_for |= bit_of(each);
  return missing;
}

bool pass_set::differs_for(family devices, llvm::GlobalValue& function) const {
  const std::vector<std::byte>& portable = image_in(passes_.front(), function)->bytes;
  return llvm::any_of(passes_, [&](const pass_images& each) {
    const finished_image* own = image_in(each, function);
    if (!own || each.pass.target.family != devices) return false;
    image::contents contents = image::decode(own->bytes);
    contents.pass = {};
    return image::encode(contents) != portable;
  });
}

llvm::MapVector<llvm::GlobalValue*, llvm::Constant*> pass_set::embed_all() const {
  llvm::MapVector<llvm::GlobalValue*, llvm::Constant*> descriptors;
  if (passes_.empty() || passes_.front().has_failed) return descriptors;
  for (const auto& [function, portable] : passes_.front().images) {
    image::contents whole = image::decode(portable.bytes);
    whole.missing = missing_in(passes_.front(), *function);
    std::vector<llvm::Constant*> symbols = portable.symbols;
    for (const pass_images& other : llvm::drop_begin(passes_)) {
      const finished_image* own = image_in(other, *function);
      if (!own || !differs_for(other.pass.target.family, *function)) continue;
      image::contents contents = image::decode(own->bytes);
      contents.missing = missing_in(other, *function);
      const finished_image complete{image::encode(contents), own->symbols};
      whole.symbols.push_back(
          {image::symbol_kind::other_pass, image::symbol_name_of(image::decode(complete.bytes))});
      symbols.push_back(embed(*function, complete, embedding::behind_another));
    }
    descriptors[function] = embed(*function, {image::encode(whole), std::move(symbols)});
  }
  return descriptors;
}

} // namespace falx::compiler
