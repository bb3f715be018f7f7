// The images that one pass over a source gives.
#pragma once

#include "compiler/ir/finish.hpp"
#include "compiler/ir/kernels.hpp"
#include "compiler/second_pass/device_pass.hpp"

namespace falx::compiler {

struct pass_images {
  pass_user::pass pass;
  /// By the host's function that each stands for.
  llvm::MapVector<llvm::GlobalValue*, finished_image> images{};
  /// Only where the source tells targets apart: whether each kernel does anything.
  llvm::DenseMap<llvm::GlobalValue*, bool> has_work{};
  bool has_failed = false;
};

/// From the host's own code.
pass_images images_of_host(llvm::Module& host, const host_facts& facts,
                           std::span<const described_kernel> kernels);

/// `kernels` and `on_host` are the host's.
pass_images images_of_device(llvm::Module& host, const host_facts& on_host,
                             std::span<const described_kernel> kernels, const pass_user::pass& pass,
                             llvm::Module& device);

} // namespace falx::compiler
