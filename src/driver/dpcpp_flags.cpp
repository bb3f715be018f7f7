#include "driver/dpcpp_flags.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <string_view>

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

std::vector<std::string> translate(const std::string& flag) {
  if (is_any(flag, {"-fsycl-device-only", "-fsycl-link"}) || flag.starts_with("-fsycl-link="))
    throw error(flag, " is not supported: kernels travel inside ordinary object files, and are "
                      "compiled for a device when they run");
  if (flag.starts_with("-fp-model=")) return floating_point_model(flag.substr(flag.find('=') + 1));
  if (is_any(flag, {"-qopenmp", "-fiopenmp"})) return {"-fopenmp"};
  if (is_any(flag, {"-qopenmp-simd", "-fiopenmp-simd"})) return {"-fopenmp-simd"};
  if (flag == "-fsycl") return {"-D__FALX_DPCPP_BUILD__=1"};
  if (flag == "-qno-openmp") return {"-fno-openmp"};
  if (is_any(flag, {"-xHost", "-xhost", "-xHOST"})) return {"-march=native"};
  if (flag == "--gcc-toolchain=" ||
      starts_with_any(flag,
                      {"-fsycl", "-fno-sycl", "-sycl-std=", "--offload-arch=", "--acpp-targets=",
                       "--cuda-gpu-arch=", "-ftarget-register-alloc-mode="}))
    return {};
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
    if (flag == "-Xs" || flag.starts_with("-Xsycl-target-"))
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
