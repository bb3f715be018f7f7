// Gives the kernels of the other tests to the compiler in Intel's GPU driver.
#include "harness/test_kernels.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <iostream>

namespace falx::test {
namespace {

#define OK(call) ASSERT_EQ(call, UR_RESULT_SUCCESS)

/// Its parameter is the name of a test program.
class intel_code : public testing::TestWithParam<std::string_view> {
protected:
  void SetUp() override {
    const auto adapter_file = prefix() / "lib/falx/libur_adapter_level_zero.so.0";
    if (!std::filesystem::exists(adapter_file)) GTEST_SKIP() << "Level Zero's adapter is not built";
    const scoped_variable only_this("UR_ADAPTERS_FORCE_LOAD", adapter_file);
    ur_platform_handle_t platform = nullptr;
    OK(urLoaderInit(0, nullptr));
    OK(urAdapterGet(1, &adapter_, nullptr));
    OK(urPlatformGet(adapter_, 1, &platform, nullptr));
    OK(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &device_, nullptr));
    OK(urContextCreate(1, &device_, nullptr, &context_));
  }

  void TearDown() override {
    if (!context_) return;
    OK(urContextRelease(context_));
    OK(urAdapterRelease(adapter_));
    OK(urLoaderTearDown());
  }

  void build_every(std::size_t step, std::size_t first) {
    const test_kernels program(GetParam());
    ASSERT_FALSE(program.all.empty());
    for (std::size_t index = first; index < program.all.size(); index += step)
      build(program, program.all[index]);
    std::cout << built_ << " kernels built, " << beyond_ << " beyond an Iris Xe\n";
  }

private:
  /// The runtime refuses these before the JIT sees them.
  static bool suits_iris_xe(const image::contents& kernel) {
    const auto [x, y, z] = kernel.required_local_size;
    const unsigned lanes = kernel.required_sub_group_size;
    return (kernel.features & (image::uses_fp64 | image::uses_native_code)) == 0 &&
           std::uint64_t{x} * y * z <= 512 && (lanes == 0 || (lanes >= 8 && lanes <= 32));
  }

  void build(const test_kernels& program, const image::contents& kernel) {
    SCOPED_TRACE(kernel.display_name);
    jit::request request = program.request_for(kernel, jit::instruction_set::spirv, {"sg16"});
    if (!suits_iris_xe(kernel) ||
        !std::ranges::all_of(request.libraries, [](auto* each) { return suits_iris_xe(*each); })) {
      ++beyond_;
      return;
    }
    for (const image::field& field : kernel.fields)
      if (field.kind == image::field_kind::pointer && request.facts.pointers.size() < 8)
        request.facts.pointers.push_back({field.offset, 1, 1});
    jit::compiled_kernel result;
    std::string failure;
    if (!compiler()(request, result, failure)) {
      EXPECT_PRED2(contains, failure, "this device lacks aspect::");
      ++beyond_;
      return;
    }

    std::size_t size = result.code.size();
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(result.code.data());
    ur_program_handle_t made = nullptr;
    OK(urProgramCreateWithBinary(context_, 1, &device_, &size, &bytes, nullptr, &made));
    ur_kernel_handle_t entry = nullptr;
    if (urProgramBuild(context_, made, nullptr) == UR_RESULT_SUCCESS &&
        urKernelCreate(made, result.entry_name.c_str(), &entry) == UR_RESULT_SUCCESS) {
      ++built_;
      OK(urKernelRelease(entry));
    } else {
      const char* message = "";
      std::int32_t code = 0;
      urAdapterGetLastError(adapter_, &message, &code);
      ADD_FAILURE() << message;
    }
    OK(urProgramRelease(made));
  }

  ur_adapter_handle_t adapter_ = nullptr;
  ur_device_handle_t device_ = nullptr;
  ur_context_handle_t context_ = nullptr;
  std::size_t built_ = 0;
  std::size_t beyond_ = 0;
};

TEST_P(intel_code, a_sample) { build_every(50, 0); }
TEST_P(intel_code, even_kernels) { build_every(2, 0); }
TEST_P(intel_code, odd_kernels) { build_every(2, 1); }

INSTANTIATE_TEST_SUITE_P(of, intel_code, testing::ValuesIn(split(FALX_PROGRAMS, ',')),
                         [](const auto& each) { return std::string(each.param); });

} // namespace
} // namespace falx::test
