#include "driver/targets.hpp"

#include "support/text.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace falx::driver {
namespace {

class pass_list {
public:
  void add_target(llvm::StringRef name) {
    if (name.starts_with("nvptx"))
      unsized_.push_back(target_pass::named("sm_70"));
    else if (name.starts_with("amdgcn"))
      unsized_.push_back(target_pass::named("gfx"));
    else if (name.consume_front("nvidia_gpu_") || name.consume_front("amd_gpu_"))
      add_architecture(name);
    else if (!name.starts_with("spir") && !name.starts_with("intel_") && name != "native_cpu" &&
             !name.starts_with("x86_64"))
      llvm::errs() << "falx++: warning: -fsycl-targets= names '" << name
                   << "', which is no known target; every device gets the portable pass instead\n";
  }

  /// The value of -Xsycl-target-backend may hold several flags.
  void add_flags(std::string_view text) {
    for (llvm::StringRef flag : split(text, ' '))
      if (flag.consume_front("--offload-arch=") || flag.consume_front("--cuda-gpu-arch="))
        for (const std::string_view name : split(flag, ',')) add_architecture(name);
  }

  std::vector<target_pass> take() {
    for (const target_pass& each : unsized_)
      if (std::ranges::count(passes_, each.family, &target_pass::family) == 0)
        passes_.push_back(each);
    return std::move(passes_);
  }

private:
  void add_architecture(std::string_view name) {
    if (const target_pass pass = target_pass::named(name); !llvm::is_contained(passes_, pass))
      passes_.push_back(pass);
  }

  std::vector<target_pass> passes_{target_pass{}};
  /// What a family gets if no architecture of it is named.
  std::vector<target_pass> unsized_;
};

} // namespace

std::vector<target_pass> passes_named_by(const words& arguments) {
  pass_list list;
  bool is_wanted = false;
  for (const std::string& word : arguments) {
    const std::string lowered = to_lower(word);
    llvm::StringRef flag = lowered;
    if (flag.consume_front("-fsycl-targets=")) {
      is_wanted = true;
      for (const std::string_view name : split(flag, ',')) list.add_target(name);
    } else {
      is_wanted |= word == "-fsycl";
      if (flag.starts_with("-")) list.add_flags(flag);
    }
  }
  return is_wanted ? list.take() : std::vector<target_pass>();
}

} // namespace falx::driver
