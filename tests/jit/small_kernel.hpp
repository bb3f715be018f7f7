// Takes a few lines of IR through the JIT's library.
#pragma once

#include "harness/process.hpp"
#include "jit/settings.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace falx::test {

inline int count_of(std::string_view text, std::string_view part) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

/// Its closure is `float* %out; float* %in; int %n`, and %i is its global id. Unless a test says
/// otherwise, it is a large launch over a range on sm_90, with aligned pointers that lie apart.
class small_kernel : public testing::Test {
protected:
  small_kernel() {
    image.kind = image::kind::range;
    image.display_name = "a<small> kernel";
    image.closure_size = 24;
    image.closure_alignment = 8;
    image.fields = {{image::field_kind::pointer, 0, 8, 0},
                    {image::field_kind::pointer, 8, 8, 1},
                    {image::field_kind::scalar, 16, 4, 2}};
    request.facts = {.shape = {.narrow = true}, .pointers = {{0, 16, 1}, {8, 16, 2}}};
    request.hints.fills_device = true;
  }

  void in_groups_of(std::uint32_t size) {
    image.kind = image::kind::nd_range;
    request.facts.shape.local_size = {size, 1, 1};
    request.facts.shape.local_bytes = size * sizeof(float);
  }

  /// Returns the code. Throws falx::error if the JIT refuses.
  std::string compile(std::string_view body) {
    const auto source = scratch_.write("kernel.ll", concat(prologue, body, "\nret void\n}\n"));
    const outcome assembled = run({FALX_LLVM_BIN "/llvm-as", source});
    if (assembled.status != 0) throw std::invalid_argument(assembled.output);
    const std::string bitcode = read("kernel.bc");
    image.bitcode = std::as_bytes(std::span(bitcode));
    request.demand = jit::demand_from_settings(request.isa);
    request.dump_prefix = scratch_.path() / "dump";

    static const shared_library library(prefix() / "lib/falx" / jit::library_name);
    library.keep_loaded();
    jit::compiled_kernel result;
    std::string failure;
    if (!library.find<jit::entry_point>(jit::entry_point_name)(request, result, failure))
      throw error(failure);
    traits = result.traits;
    const std::string code(reinterpret_cast<const char*>(result.code.data()), result.code.size());
    if (request.isa == jit::instruction_set::ptx) assemble(code);
    return code;
  }

  std::string refusal_of(std::string_view body) try {
    return "none: " + compile(body);
  } catch (const error& cause) {
    return cause.what();
  }

  /// Of the last compile, after the passes that all targets share.
  std::string shared_ir() const { return read("dump.ll"); }

  image::contents image;
  jit::request request{
      .image = &image, .isa = jit::instruction_set::ptx, .options = {.arch = "sm_90"}};
  abi::kernel_traits traits;

private:
  static constexpr std::string_view prologue = R"(
    declare i64 @__falx_global_id(i32)
    declare i64 @__falx_local_id(i32)
    declare ptr @__falx_local_base()
    declare ptr @__falx_local_allocate(i64, i64)
    declare void @__falx_barrier() convergent
    declare i32 @__falx_shuffle_32(i32, i32) convergent
    declare i32 @__falx_atomic_update_32(ptr, i32, i32, i32, i32)
    declare i32 @__falx_atomic_load_32(ptr, i32, i32)
    declare float @sinf(float)
    declare void @undefined()
    define void @__falx_entry(ptr %closure) convergent {
    start:
      %out = load ptr, ptr %closure
      %at_in = getelementptr inbounds i8, ptr %closure, i64 8
      %in = load ptr, ptr %at_in
      %at_n = getelementptr inbounds i8, ptr %closure, i64 16
      %n = load i32, ptr %at_n
      %i = call i64 @__falx_global_id(i32 0)
      %out_i = getelementptr inbounds float, ptr %out, i64 %i
      %in_i = getelementptr inbounds float, ptr %in, i64 %i
  )";

  std::string read(const char* name) const {
    std::ifstream file(scratch_.path() / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  void assemble(const std::string& ptx) const {
    if (std::string_view(FALX_PTXAS).empty()) return;
    const outcome result = run({FALX_PTXAS, "-arch=sm_90", "-o", scratch_.path() / "kernel.cubin",
                                scratch_.write("kernel.ptx", ptx)});
    EXPECT_EQ(result.status, 0) << result.output << ptx;
  }

  scratch_folder scratch_;
};

} // namespace falx::test
