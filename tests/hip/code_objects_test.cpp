// Compiles the kernels of the other tests for AMD's GPUs, and reads each code object's metadata.
#include "abi/gpu_kernel.hpp"
#include "abi/launch.hpp"
#include "harness/process.hpp"
#include "jit/request.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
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
    std::ifstream file(prefix() / "tests/bin" / GetParam(), std::ios::binary);
    program_.assign(std::istreambuf_iterator<char>(file), {});
    for (const auto bytes : image::find_all(std::as_bytes(std::span(program_)))) {
      image::contents found = image::decode(bytes);
      (found.kind == image::kind::library ? libraries_ : kernels).push_back(std::move(found));
    }
    ASSERT_FALSE(kernels.empty());
  }

  void check(const image::contents& kernel, const architecture& card) {
    SCOPED_TRACE(concat(kernel.display_name, " for ", card.name));
    // The runtime refuses such a kernel before the JIT sees it.
    if (std::ranges::max(kernel.required_local_size) > largest_group) return;
    jit::compiled_kernel result;
    std::string failure;
    const bool compiled = compiler()(request_for(kernel, card), result, failure);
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

  std::vector<image::contents> kernels;

private:
  static jit::entry_point& compiler() {
    static const shared_library library(prefix() / "lib/falx" / jit::library_name);
    library.keep_loaded();
    return *library.find<jit::entry_point>(jit::entry_point_name);
  }

  /// Specialization constants and the addresses of device globals are given arbitrary bytes.
  jit::request request_for(const image::contents& kernel, const architecture& card) const {
    jit::request request{.image = &kernel,
                         .facts = {.shape = {.local_size = kernel.required_local_size}},
                         .isa = jit::instruction_set::amdgpu,
                         .options = {.arch = card.name, .maths_library = FALX_OCML}};
    std::vector<const image::contents*> users{&kernel};
    for (std::size_t next = 0; next < users.size(); ++next)
      for (const image::symbol& each : users[next]->symbols) {
        if (each.kind != image::symbol_kind::external_function)
          request.constants.push_back(
              {users[next], each.name, std::vector(each.size, std::byte{8})});
        for (const image::contents& library : libraries_)
          if (std::ranges::count(library.exports, each.name) > std::ranges::count(users, &library))
            users.push_back(&library);
      }
    request.libraries.assign(users.begin() + 1, users.end());
    return request;
  }

  /// With single spaces.
  std::string metadata_of(std::span<const std::byte> code) const {
    const auto file =
        folder_.write("kernel.co", {reinterpret_cast<const char*>(code.data()), code.size()});
    std::string text = run({FALX_READELF, "--file-header", "--notes", file}).output;
    const auto repeats = [](char left, char right) { return left == ' ' && right == ' '; };
    text.erase(std::unique(text.begin(), text.end(), repeats), text.end());
    return text;
  }

  std::string program_;
  std::vector<image::contents> libraries_;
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
