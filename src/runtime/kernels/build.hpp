// From a kernel's image to code that a device has loaded, by way of the cache or the JIT.
#pragma once

#include "jit/request.hpp"
#include "runtime/kernels/variant_table.hpp"

namespace falx::runtime {

/// The making of one variant. Only its constructor reads settings. Its table must outlive it, and
/// the kernel's library need not. A failure throws errc::build.
class variant_build {
public:
  variant_build(variant_table& table, const linked_kernel& kernel, const signature& seen,
                std::vector<abi::constant_fact> fixed_fields);

  /// Null if the cache lacks it.
  std::unique_ptr<variant> from_cache() const;
  /// For the compile service. It also fills the cache.
  std::unique_ptr<variant> compile() const;

private:
  template <class Step> auto or_fail(const Step& step) const;
  std::unique_ptr<variant> load(const jit::compiled_kernel& code) const;
  void note(bool compiled, const char* action, std::uint64_t start) const;

  variant_table& table_;
  const linked_kernel& kernel_;
  signature signature_;
  jit::request request_;
  cache::key key_{};
};

} // namespace falx::runtime
