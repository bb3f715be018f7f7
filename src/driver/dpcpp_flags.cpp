#include "driver/dpcpp_flags.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace falx::driver {
namespace {

using word_list = std::initializer_list<std::string_view>;

bool is_any(std::string_view word, word_list choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool starts_with_any(std::string_view word, word_list prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

std::vector<std::string> floating_point_model(std::string_view value) {
  const std::string model = to_lower(value);
  if (is_any(model, {"fast", "fast=1"})) return {"-ffp-model=fast"};
  if (model == "fast=2") return {"-ffp-model=aggressive"};
  if (is_any(model, {"precise", "source"})) return {"-ffp-model=precise"};
  if (model == "consistent") return {"-fno-fast-math", "-ffp-contract=off"};
  if (model == "strict") return {"-ffp-model=strict"};
  throw setting_error("-fp-model", value, "fast, fast=2, precise, consistent or strict");
}

/// Clang's name for the processor of Intel's -xCODE; empty for one of Clang's -xLANGUAGE.
std::string processor_of(std::string_view code) {
  constexpr std::pair<std::string_view, const char*> instruction_sets[] = {
      {"host", "native"},
      {"sse2", "x86-64"},
      {"sse3", "nocona"},
      {"ssse3", "core2"},
      {"sse4.1", "penryn"},
      {"sse4.2", "nehalem"},
      {"avx", "sandybridge"},
      {"core-avx-i", "ivybridge"},
      {"core-avx2", "haswell"},
      {"core-avx512", "skylake-avx512"},
      {"common-avx512", "x86-64-v4"}};
  std::string name = to_lower(code);
  for (const auto& [set, processor] : instruction_sets)
    if (name == set) return processor;
  // The other codes are processors' names, in capitals.
  return name != code && code == to_upper(code) ? name : "";
}

/// It tunes a step that Falx does not have, or asks for what Falx always does.
bool is_moot(std::string_view flag) {
  return is_any(flag, {"--gcc-toolchain=", "--offload-compress", "--no-offload-compress",
                       "-flink-huge-device-code", "-fno-link-huge-device-code",
                       "-fpreview-breaking-changes", "-ftarget-compile-fast",
                       "-ftarget-export-symbols", "-fno-target-export-symbols", "-fno-system-debug",
                       "-ftz", "-no-ftz", "-ipo", "-no-ipo", "-shared-intel", "-static-intel",
                       "-Rno-debug-disables-optimization", "-lsycl", "-lsycl-preview"}) ||
         starts_with_any(flag,
                         {"-fsycl", "-fno-sycl", "-sycl-std=", "--offload-arch=",
                          "--offload-compression-level=", "--acpp-targets=", "--cuda-gpu-arch=",
                          "-ftarget-register-alloc-mode=", "-foffload-fp32-prec-",
                          "-fno-offload-fp32-prec-", "-Wsycl-", "-Wno-sycl-", "-Wno-error=sycl-",
                          "-qopt-report", "-qmkl", "-mllvm=-loopopt"});
}

std::vector<std::string> translate(const std::string& flag) {
  if (is_any(flag, {"-fsycl-device-only", "-fsycl-link"}) || flag.starts_with("-fsycl-link="))
    throw error(flag, " is not supported: kernels travel inside ordinary object files, and are "
                      "compiled for a device when they run");
  if (flag.starts_with("-fp-model=")) return floating_point_model(flag.substr(flag.find('=') + 1));
  if (is_any(flag, {"-qopenmp", "-fiopenmp"})) return {"-fopenmp"};
  if (is_any(flag, {"-qopenmp-simd", "-fiopenmp-simd"})) return {"-fopenmp-simd"};
  if (flag == "-fsycl") return {"-D__FALX_DPCPP_BUILD__=1", "-D__SYCL_UNNAMED_LAMBDA__=1"};
  if (flag.starts_with("-foffload-static-lib=")) return {flag.substr(flag.find('=') + 1)};
  if (flag == "-qno-openmp") return {"-fno-openmp"};
  if (flag == "-no-fma") return {"-ffp-contract=off"};
  if (flag == "-fma") return {"-ffp-contract=on"};
  if (flag.starts_with("-x"))
    if (const std::string processor = processor_of(flag.substr(2)); !processor.empty())
      return {"-march=" + processor};
  if (is_moot(flag)) return {};
  return {flag};
}

} // namespace

std::vector<std::string> translate_dpcpp_flags(const std::vector<std::string>& arguments) {
  std::vector<std::string> result;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    const std::string& flag = *at;
    const auto value = [&]() -> const std::string& {
      if (++at == arguments.end()) throw error(flag, " needs a value");
      return *at;
    };
    std::vector<std::string> words;
    if (flag == "-Xs" || flag.starts_with("-Xsycl-target-") ||
        (flag == "-mllvm" && at + 1 != arguments.end() && at[1].starts_with("-loopopt")))
      value();
    else if (flag == "-fp-model")
      words = floating_point_model(value());
    else if (is_any(flag, {"-o", "-Xclang", "-Xlinker", "-Xpreprocessor", "-Xassembler", "-mllvm"}))
      words = {flag, value()};
    else
      words = translate(flag);
    result.insert(result.end(), words.begin(), words.end());
  }
  return result;
}

} // namespace falx::driver
