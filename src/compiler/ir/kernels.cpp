#include "compiler/ir/kernels.hpp"

#include "compiler/annotations.hpp"
#include "support/text.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Function.h>

#include <algorithm>

namespace falx::compiler {
namespace {

/// What the runtime reads and patches in a closure.
std::vector<std::uint32_t> layout_of(const image::contents& contents) {
  std::vector<std::uint32_t> layout{contents.closure_size, contents.closure_alignment};
  for (const image::field& field : contents.fields)
    if (field.kind == image::field_kind::buffer_slot || field.kind == image::field_kind::local_slot)
      layout.insert(layout.end(), {static_cast<std::uint32_t>(field.kind), field.offset});
  return layout;
}

std::string summary_of(const described_kernel& kernel) {
  return concat(kernel.contents.closure_size, " bytes", kernel.captures.str());
}

void say(const described_kernel& kernel, severity level, std::string_view text) {
  report(kernel.entry->getContext(), level,
         level == severity::error ? kernel.place : source_place{}, text);
}

} // namespace

std::string qualified(llvm::StringRef name, const host_facts& facts) {
  return name.str() + (name.back() == annotation::file_local ? facts.file_mark : "");
}

std::vector<described_kernel> kernels_of(const host_facts& facts) {
  std::vector<described_kernel> kernels;
  llvm::StringSet<> names;
  for (const auto& [entry, note] : facts.kernels) {
    image::contents contents =
        image::decode(std::as_bytes(std::span{note.text.data(), note.text.size()}));
    contents.id_name = qualified(contents.id_name, facts);
    if (entry->hasLocalLinkage()) contents.name += annotation::file_local + facts.file_mark;
    // A header that is included twice puts two lambdas at one source location.
    while (!names.insert(contents.name).second) contents.name += '+';
    kernels.push_back({llvm::cast<llvm::Function>(entry), std::move(contents),
                       facts.captures.lookup(entry).text, note.place});
  }
  return kernels;
}

const described_kernel* device_twin(const described_kernel& kernel,
                                    std::span<const described_kernel> device_kernels) {
  const auto twin = std::ranges::find_if(device_kernels, [&](const described_kernel& other) {
    return other.contents.name == kernel.contents.name;
  });
  if (twin != device_kernels.end()) return &*twin;
  say(kernel, severity::error,
      "this kernel is not launched where __SYCL_DEVICE_ONLY__ is defined; test that macro, and a "
      "target's, only inside kernels, or around host code without any");
  return nullptr;
}

bool check_same_captures(const described_kernel& kernel, const described_kernel& twin) {
  if (twin.captures == kernel.captures && layout_of(twin.contents) == layout_of(kernel.contents))
    return true;
  say(kernel, severity::error,
      "this kernel's captures differ with and without __SYCL_DEVICE_ONLY__; name them in the "
      "lambda's capture list");
  say(kernel, severity::note, "on the host: " + summary_of(kernel));
  say(kernel, severity::note, "on the device: " + summary_of(twin));
  return false;
}

} // namespace falx::compiler
