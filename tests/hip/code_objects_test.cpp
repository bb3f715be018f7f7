// Compiles the kernels of the other tests for AMD's GPUs, and reads each code object's metadata.
#include "abi/gpu_kernel.hpp"
#include "abi/launch.hpp"
#include "harness/test_kernels.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>

namespace falx::test {
namespace {

struct architecture {
  const char* name;
  unsigned lanes;
};

constexpr std::array<architecture, 3> architectures{
    {{"gfx90a", 64}, {"gfx942", 64}, {"gfx1100", 32}}};

constexpr unsigned largest_group = 1024;

/// Its parameter is the name of a test program.
class code_objects : public testing::TestWithParam<std::string_view> {
protected:
  void SetUp() override {
    if (!std::filesystem::exists(FALX_OCML))
      GTEST_SKIP() << "ocml.bc is missing. \"./dev test\" installs it where micromamba is present.";
    ASSERT_FALSE(kernels.empty());
  }

  void check(const image::contents& kernel, const architecture& card) {
    SCOPED_TRACE(concat(kernel.display_name, " for ", card.name));
    // The runtime refuses such a kernel before the JIT sees it.
    if (std::ranges::max(kernel.required_local_size) > largest_group) return;
    jit::compiled_kernel result;
    std::string failure;
    const bool compiled =
        compiler()(program.request_for(kernel, jit::instruction_set::amdgpu,
                                       {.arch = card.name, .maths_library = FALX_OCML}),
                   result, failure);
    if (const unsigned lanes = kernel.required_sub_group_size;
        lanes != 0 && (lanes < 8 || lanes > card.lanes)) {
      EXPECT_FALSE(compiled) << "the card has no such sub-groups";
      return;
    }
    if (!compiled &&
        (contains(failure, "stack frame size") || contains(failure, "private memory"))) {
      std::cout << kernel.display_name << " has more private memory than " << card.name << '\n';
      return;
    }
    ASSERT_TRUE(compiled) << failure;

    const std::string metadata = metadata_of(result.code);
    std::vector<std::string> parts{"Type: DYN",
                                   "ABI Version: 3",
                                   concat("amdgcn-amd-amdhsa--", card.name, '\n'),
                                   concat(".wavefront_size: ", card.lanes, '\n'),
                                   concat(".symbol: ", result.entry_name, ".kd\n"),
                                   concat(".size: ", sizeof(abi::launch_block), '\n'),
                                   concat(".size: ",
                                          kernel.closure_size > abi::gpu::small_closure_bytes
                                              ? sizeof(void*)
                                              : std::max(kernel.closure_size, 1U),
                                          '\n'),
                                   ".uses_dynamic_stack: false"};
    if (const auto [x, y, z] = result.traits.local_size; x != 0)
      parts.push_back(concat(".max_flat_workgroup_size: ", x * y * z, '\n'));
    for (const std::string& part : parts)
      EXPECT_TRUE(contains(metadata, part)) << part << " in\n" << metadata;
  }

  const test_kernels program{GetParam()};
  const std::vector<image::contents>& kernels = program.all;

private:
  /// With single spaces.
  std::string metadata_of(std::span<const std::byte> code) const {
    const auto file =
        folder_.write("kernel.co", {reinterpret_cast<const char*>(code.data()), code.size()});
    std::string text = run({FALX_READELF, "--file-header", "--notes", file}).output;
    const auto repeats = [](char left, char right) { return left == ' ' && right == ' '; };
    text.erase(std::unique(text.begin(), text.end(), repeats), text.end());
    return text;
  }

  scratch_folder folder_;
};

TEST_P(code_objects, for_each_card_in_turn) {
  for (std::size_t index = 0; index < kernels.size(); ++index)
    check(kernels[index], architectures.at(index % architectures.size()));
  std::cout << kernels.size() << " kernels\n";
}

TEST_P(code_objects, for_the_other_cards) {
  for (std::size_t index = 0; index < kernels.size(); ++index)
    for (const std::size_t later : {1, 2})
      check(kernels[index], architectures.at((index + later) % architectures.size()));
}

INSTANTIATE_TEST_SUITE_P(of, code_objects, testing::ValuesIn(split(FALX_PROGRAMS, ',')),
                         [](const auto& each) { return std::string(each.param); });

} // namespace
} // namespace falx::test
