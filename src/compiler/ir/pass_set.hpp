// Joins the images that several passes give for one function.
#pragma once

#include "compiler/ir/pass_images.hpp"

namespace falx::compiler {

class pass_set {
public:
  /// It replaces what an earlier try at the same pass gave.
  void add(pass_images made);
  void note_failure(const pass_user::pass& pass);
  bool has_empty_kernel() const;

  /// The descriptor of each portable image, which leads to the others, by the host's function.
  llvm::MapVector<llvm::GlobalValue*, llvm::Constant*> embed_all() const;

private:
  pass_images& place_of(const pass_user::pass& pass);
  image::missing_code missing_in(const pass_images& pass, llvm::GlobalValue& function) const;
  bool differs_for(family devices, llvm::GlobalValue& function) const;

  /// The portable pass is first.
  std::vector<pass_images> passes_;
  /// The families whose passes have failed.
  std::uint8_t failed_ = 0;
};

} // namespace falx::compiler
