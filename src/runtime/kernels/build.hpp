// From a kernel's image to code that a device has loaded, by way of the cache or the JIT.
#pragma once

#include "cache/store.hpp"
#include "jit/request.hpp"
#include "runtime/kernels/variant_table.hpp"

namespace falx::runtime {

const cache::store& the_cache();

/// For jit::request::dump_prefix. It makes the folder, and is empty if that is.
std::string dump_prefix(const std::string& folder, const image::contents& image,
                        const cache::key& key);

/// Of one thread, or 0 if the driver does not tell.
std::uint32_t registers_of(const loaded_code& code);
std::size_t private_bytes_of(const loaded_code& code, const device_impl& device);

/// What the settings say of compiles for a device. Only its constructor reads them.
struct compiler_setup {
  /// Throws setting_error.
  explicit compiler_setup(const device_impl& device);

  /// The user is looking at the code that each launch gets, so none may get other code meanwhile.
  bool is_observed() const;
  /// The plan is not dictated, and FALX_TUNE allows timing to choose it.
  bool tunes() const;

  /// It has no kernel yet.
  jit::request request;
  cache::key key{};
  std::string dump_folder;
  bool may_tune = true;
  bool ships = false;
};

/// The making of one piece of code. Its table must outlive it, and the kernel's library need not. A
/// failure throws errc::build.
class code_build {
public:
  code_build(variant_table& table, const linked_kernel& kernel, conditions assumed);
  code_build(variant_table& table, const linked_kernel& kernel, conditions assumed,
             compiler_setup setup);

  code_build with_plan(const jit::plan& plan) const;

  /// Its code may still be this build's own, and then goes into the cache as that.
  code_build as_draft(jit::drafting allowed) const;

  /// Null if the cache lacks it.
  std::unique_ptr<loaded_code> from_cache() const;
  /// For the compile service. It also fills the cache.
  std::unique_ptr<loaded_code> compile() const;
  std::unique_ptr<loaded_code> load(const jit::compiled_kernel& code) const;

  variant_table& table() const { return table_; }
  const linked_kernel& kernel() const { return kernel_; }
  const conditions& assumes() const { return assumes_; }
  const compiler_setup& setup() const { return setup_; }
  const cache::key& key() const { return key_; }

private:
  void finish(const jit::compiled_kernel& code, bool compiled, const char* action,
              std::uint64_t start) const;

  variant_table& table_;
  const linked_kernel& kernel_;
  conditions assumes_;
  compiler_setup setup_;
  jit::request request_;
  cache::key key_{};
  /// The same, unless this is for a draft.
  cache::key final_key_{};
};

} // namespace falx::runtime
