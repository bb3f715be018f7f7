#include "compiler/ir/pass_images.hpp"

#include "compiler/ir/attributes.hpp"
#include "compiler/ir/check.hpp"
#include "compiler/ir/flatten.hpp"
#include "compiler/ir/null_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::compiler {
namespace {

bool shows_outside(const llvm::Instruction& step) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
  if (!step.mayHaveSideEffects() || (intrinsic && intrinsic->isAssumeLikeIntrinsic())) return false;
  if (!llvm::isa<llvm::StoreInst, llvm::MemIntrinsic>(step)) return true;
  llvm::SmallVector<const llvm::Value*, 2> objects;
  llvm::getUnderlyingObjects(step.getOperand(llvm::isa<llvm::StoreInst>(step) ? 1 : 0), objects);
  return !llvm::all_of(objects, llvm::IsaPred<llvm::AllocaInst>);
}

class image_maker {
public:
  image_maker(llvm::Module& host, const host_facts& facts, const pass_user::pass& pass)
      : host_(host), facts_(facts), made_{pass} {}

  pass_images take() { return std::move(made_); }

  void add_libraries() {
    check_attributes(facts_);
    for (llvm::GlobalValue* function : facts_.externals) {
      if (function->isDeclarationForLinker() || function->isDiscardableIfUnused()) continue;
      const std::string name = function->getName().str();
      add(counterpart_in(host_, *function), outline(*function, name, facts_),
          {.kind = image::kind::library,
           .name = name,
           .display_name = readable_name(*function),
           .exports = {name}});
    }
  }

  void add_kernel(llvm::Function& on_host, const described_kernel& kernel) {
    add_kernel(on_host, kernel, kernel.contents,
               outline(*kernel.entry, image::entry_symbol, facts_));
  }

  void add_twin(const described_kernel& kernel, const described_kernel& twin) {
    if (made_.pass.tells_targets_apart) {
      device_code flat = outline(*twin.entry, image::entry_symbol, facts_);
      flatten(flat);
      const bool has_work = llvm::any_of(llvm::instructions(*flat.root), shows_outside);
      made_.has_work[kernel.entry] = has_work;
      if (made_.pass.is_probe) return;
      // It may have captured less than the host's, and reads none of it.
      if (!has_work) return add_kernel(*kernel.entry, twin, kernel.contents, std::move(flat));
    }
    if (check_same_captures(kernel, twin)) add_kernel(*kernel.entry, twin);
  }

private:
  void add_kernel(llvm::Function& on_host, const described_kernel& kernel, image::contents contents,
                  device_code code) {
    apply_kernel_attributes(*kernel.entry, facts_, contents);
    add(on_host, std::move(code), std::move(contents));
  }

  void add(llvm::GlobalValue& on_host, device_code code, image::contents contents) {
    contents.pass = made_.pass.target;
    code.may_hold_ptx = contents.pass.family == family::nvidia;
    const bool is_fit_as_written = is_fit_for_devices(code);
    if (!is_fit_as_written) flatten(code);
    warn_of_null_accesses(code);
    release_null_accesses(code);
    if (!is_fit_as_written && !is_fit_for_devices(code)) {
      // More branches are dead once no object may lie at address 0.
      flatten(code);
      if (!report_misfits(code, contents.display_name)) return;
    }
    finished_image image = finish(code, std::move(contents));
    for (llvm::Constant*& symbol : image.symbols)
      symbol = &counterpart_in(host_, llvm::cast<llvm::GlobalValue>(*symbol));
    made_.images[&on_host] = std::move(image);
  }

  llvm::Module& host_;
  const host_facts& facts_;
  pass_images made_;
};

} // namespace

pass_images images_of_host(llvm::Module& host, const host_facts& facts,
                           std::span<const described_kernel> kernels) {
  image_maker maker(host, facts, {});
  maker.add_libraries();
  for (const described_kernel& kernel : kernels) maker.add_kernel(*kernel.entry, kernel);
  return maker.take();
}

pass_images images_of_device(llvm::Module& host, const host_facts& on_host,
                             std::span<const described_kernel> kernels, const pass_user::pass& pass,
                             llvm::Module& device) {
  host_facts facts = take_host_facts(device);
  facts.file_mark = on_host.file_mark;
  image_maker maker(host, facts, pass);
  if (!pass.is_probe) maker.add_libraries();
  const std::vector<described_kernel> device_kernels = kernels_of(facts);
  for (const described_kernel& kernel : kernels)
    if (const described_kernel* twin = device_twin(kernel, device_kernels))
      maker.add_twin(kernel, *twin);
  return maker.take();
}

} // namespace falx::compiler
