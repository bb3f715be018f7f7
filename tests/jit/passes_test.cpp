// What the JIT's passes make of small kernels.
#include "jit/small_kernel.hpp"

#include "abi/launch.hpp"

#include <regex>

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)

namespace falx::test {
namespace {

using specialising = small_kernel;
using ptx = small_kernel;
using amdgpu = small_kernel;

class coarsening : public small_kernel {
protected:
  coarsening() { request.hints.max_coarsening = 4; }

  unsigned factor_of(std::string_view body) {
    compile(body);
    return traits.items_per_thread * traits.groups_per_block;
  }
};

constexpr std::string_view copy = R"(
  %x = load float, ptr %in_i
  store float %x, ptr %out_i)";

constexpr std::string_view divide = R"(
  %x = load i32, ptr %in_i
  %y = udiv i32 %x, %n
  store i32 %y, ptr %out_i)";

/// The sum of in[0] to in[n - 1], each times the work-item's own value.
constexpr std::string_view weighted_sum = R"(
  %own = load float, ptr %out_i
  br label %loop
loop:
  %k = phi i32 [0, %start], [%next, %loop]
  %sum = phi float [0.0, %start], [%more, %loop]
  %at = getelementptr inbounds float, ptr %in, i32 %k
  %x = load float, ptr %at
  %more = call float @llvm.fma.f32(float %x, float %own, float %sum)
  %next = add nuw nsw i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %more, ptr %out_i)";

constexpr std::string_view mirror = R"(
  %self = call i64 @__falx_local_id(i32 0)
  %tile = call ptr @__falx_local_base()
  %mine = getelementptr inbounds float, ptr %tile, i64 %self
  %x = load float, ptr %in_i
  store float %x, ptr %mine
  call void @__falx_barrier()
  %other = xor i64 %self, 255
  %theirs = getelementptr inbounds float, ptr %tile, i64 %other
  %y = load float, ptr %theirs
  store float %y, ptr %out_i)";

TEST_F(specialising, a_divisor_is_wanted_and_then_folded) {
  EXPECT_HAS(compile(divide), "div.u32");
  EXPECT_EQ(traits.steering_fields, 0b100U);
  request.facts.constants = {{16, 4, 8}};
  EXPECT_LACKS(compile(divide), "div.");
  EXPECT_EQ(traits.steering_fields, 0U);
}

TEST_F(specialising, the_terms_of_a_real_divisor_are_wanted_on_a_gpu) {
  const std::string scaled = R"(
    %step = load float, ptr %at_n
    %area = fmul float %step, %step
    %x = load float, ptr %in_i
    %y = fdiv float %x, %area
    store float %y, ptr %out_i)";
  compile(scaled);
  EXPECT_EQ(traits.steering_fields, 0b100U);
  request.isa = jit::instruction_set::x86_64;
  request.options = {};
  compile(scaled);
  EXPECT_EQ(traits.steering_fields, 0U);
}

TEST_F(specialising, a_barrier_goes_if_it_follows_another_or_the_group_is_one_work_item) {
  const std::string twice =
      concat(mirror, "\ncall void @__falx_barrier()\ncall void @__falx_barrier()");
  for (const auto [size, barriers] : {std::pair(256, 2), {1, 0}}) {
    in_groups_of(size);
    compile(twice);
    EXPECT_EQ(count_of(shared_ir(), "call void @__falx_barrier"), barriers);
  }
}

TEST_F(specialising, only_pointers_of_different_regions_are_apart) {
  const std::string changing = R"(
    %x = load float, ptr %in_i
    store float 1.0, ptr %out
    %y = load float, ptr %in_i
    %z = fadd float %x, %y
    store float %z, ptr %out_i)";
  compile(changing);
  EXPECT_EQ(count_of(shared_ir(), "load float"), 1);
  for (const std::uint16_t region : {0, 1}) {
    request.facts.pointers[1].region = region;
    EXPECT_LACKS(compile(changing), "ld.global.nc");
    EXPECT_EQ(count_of(shared_ir(), "load float"), 2);
  }
}

TEST_F(specialising, accesses_stay_on_their_side_of_a_barrier) {
  in_groups_of(64);
  compile(R"(
    store float 1.0, ptr %out_i
    call void @__falx_barrier()
    %x = load float, ptr %in_i
    call void @__falx_barrier()
    %y = load float, ptr %in_i
    %z = fadd float %x, %y
    store float %z, ptr %out_i)");
  EXPECT_EQ(count_of(shared_ir(), "store float"), 2);
  EXPECT_EQ(count_of(shared_ir(), "load float"), 2);
}

TEST_F(specialising, ids_are_narrow_only_where_that_is_a_fact) {
  EXPECT_HAS(compile(copy), ".u32 \t%p");
  request.facts.shape.narrow = false;
  EXPECT_HAS(compile(copy), ".u64 \t%p");
}

TEST_F(ptx, is_assembled_too) {
  if (std::string_view(FALX_PTXAS).empty()) GTEST_SKIP() << "no ptxas: PTX is only read here";
  request.facts = {.shape = {.folded_grid = true}};
  image.dimensions = 3;
  EXPECT_HAS(compile(copy), "%nctaid.y");
}

TEST_F(ptx, the_entry_has_a_readable_name_and_its_group_size) {
  in_groups_of(256);
  const std::string code = compile(mirror);
  EXPECT_HAS(code, ".entry _ZN4falx14a_small_kernelEv(");
  EXPECT_HAS(code, ".reqntid 256, 1, 1");
  EXPECT_HAS(code, "st.shared");
}

TEST_F(ptx, a_small_launch_starts_early_and_then_trusts_no_memory) {
  EXPECT_HAS(compile(copy), "ld.global.nc");
  EXPECT_EQ(traits.launch_flags, 0U);
  request.hints.fills_device = false;
  const std::string code = compile(copy);
  EXPECT_LT(code.find("griddepcontrol.wait"), code.find("ld.global"));
  EXPECT_LACKS(code, "ld.global.nc");
  EXPECT_HAS(code, "%globaltimer");
  EXPECT_LT(code.find("griddepcontrol.wait"), code.find("%globaltimer"));
  EXPECT_EQ(traits.launch_flags, abi::waits_in_code | abi::stamps_its_start);
  image.closure_size = 3968;
  EXPECT_LACKS(compile(copy), "%globaltimer") << "its parameters have no room for the address";
  EXPECT_EQ(traits.launch_flags, abi::waits_in_code);
  request.options.arch = "sm_80";
  EXPECT_LACKS(compile(copy), "griddepcontrol");
}

TEST_F(ptx, an_unrolled_loop_loads_before_it_stores) {
  const std::string code = compile(R"(
    br label %loop
  loop:
    %k = phi i32 [0, %start], [%next, %loop]
    %at = getelementptr inbounds float, ptr %out_i, i32 %k
    %x = load float, ptr %at
    %y = fmul float %x, %x
    store float %y, ptr %at
    %next = add nuw nsw i32 %k, 1
    %again = icmp slt i32 %next, %n
    br i1 %again, label %loop, label %done
  done:)");
  EXPECT_EQ(count_of(code.substr(0, code.find("st.global")), "ld.global"), 4) << code;
}

TEST_F(ptx, a_groups_variables_stay_bytes_whatever_they_hold) {
  in_groups_of(64);
  const std::string code = compile(R"(
    %pair = call ptr @__falx_local_allocate(i64 16, i64 8)
    %second = getelementptr inbounds i8, ptr %pair, i64 8
    %x = load i40, ptr %in_i
    store i40 %x, ptr %pair
    store i40 %x, ptr %second
    call void @__falx_barrier()
    %y = load i40, ptr %pair
    %z = load i40, ptr %second
    %sum = add i40 %y, %z
    store i40 %sum, ptr %out_i)");
  EXPECT_HAS(code, ".b8 group_variables[16]");
}

TEST_F(ptx, a_load_that_is_skipped_gives_zero) {
  const std::string code = compile(R"(
    %wanted = icmp ne i32 %n, 0
    br i1 %wanted, label %read, label %done
  read:
    %x = load i32, ptr %in_i
    br label %done
  done:
    %y = phi i32 [%x, %read], [poison, %start]
    store i32 %y, ptr %out_i)");
  EXPECT_TRUE(std::regex_search(code, std::regex(R"(mov.b32\s+%r\d+, 0;)"))) << code;
}

TEST_F(ptx, atomics_keep_their_order_and_scope) {
  const auto add = [&](int order, int scope) {
    return compile(concat("call i32 @__falx_atomic_update_32(ptr %out, i32 1, i32 %n, i32 ", order,
                          ", i32 ", scope, ')'));
  };
  EXPECT_LACKS(add(0, 3), "fence");
  EXPECT_EQ(count_of(add(3, 3), "fence."), 2);
  EXPECT_HAS(add(0, 4), "atom.relaxed.sys.add.u32");
}

TEST_F(ptx, products_are_fused_only_where_the_source_allows) {
  EXPECT_LACKS(compile(R"(
    %x = load float, ptr %in_i
    %square = fmul float %x, %x
    %y = fadd float %square, %x
    store float %y, ptr %out_i)"),
               "fma.");
}

TEST_F(ptx, refusals_name_their_cause) {
  EXPECT_HAS(refusal_of("call void @undefined()"), "undefined, which has no definition");
  EXPECT_HAS(refusal_of("%x = load float, ptr %in\n%y = call float @sinf(float %x)\n"
                        "store float %y, ptr %out"),
             "FALX_LIBDEVICE");
  request.options.arch = "sm_50";
  EXPECT_HAS(refusal_of(copy), "from sm_70 on");
}

TEST_F(amdgpu, a_code_object_states_its_arguments_and_sizes) {
  in_groups_of(256);
  request.isa = jit::instruction_set::amdgpu;
  for (const auto& [arch, lanes] : {std::pair("gfx90a", 64U), {"gfx942", 64}, {"gfx1100", 32}}) {
    request.options.arch = arch;
    const scratch_folder folder;
    const std::string readelf = FALX_LLVM_BIN "/llvm-readelf";
    const std::string listing = run({readelf, "--file-header", "--notes", "--dyn-syms",
                                     folder.write("kernel.co", compile(mirror))})
                                    .output;
    const std::string words = join(split(listing, ' '), " ");
    EXPECT_EQ(traits.sub_group_size, lanes);
    for (const std::string& part :
         {concat("amdgcn-amd-amdhsa--", arch), concat(".wavefront_size: ", lanes),
          concat(".size: ", sizeof(abi::launch_block)), concat(".size: ", image.closure_size),
          concat(".max_flat_workgroup_size: 256"), concat("_ZN4falx14a_small_kernelEv.kd"),
          concat("Type: DYN"), concat("ABI Version: 3")})
      EXPECT_HAS(words, part);
  }
  request.options.arch = "gfx803";
  EXPECT_HAS(refusal_of(mirror), "from gfx900 on");
}

TEST_F(coarsening, a_stream_gets_wide_accesses_if_it_is_aligned) {
  EXPECT_HAS(compile(copy), "st.global.v4");
  EXPECT_EQ(traits.items_per_thread, 4U);
  request.facts.pointers[0].alignment = 1;
  EXPECT_LACKS(compile(copy), "st.global.v");
  request.hints.max_coarsening = 1;
  EXPECT_EQ(factor_of(copy), 1U);
}

TEST_F(coarsening, copies_share_a_loop_and_its_loads) { EXPECT_EQ(factor_of(weighted_sum), 4U); }

TEST_F(coarsening, loads_under_a_condition_are_in_flight_together) {
  in_groups_of(256);
  const std::string code = compile(R"(
    %flag = load i32, ptr %in_i
    %set = icmp ne i32 %flag, 0
    br i1 %set, label %work, label %done
  work:
    %x = load i32, ptr %out_i
    %y = sdiv i32 %x, %flag
    store i32 %y, ptr %out_i
    br label %done
  done:)");
  EXPECT_EQ(traits.groups_per_block, 4U);
  // The whole blocks' path is the stretch between two stores with the most loads.
  int most = 0;
  for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + 1) {
    to = code.find("st.global", from);
    most = std::max(most, count_of(code.substr(from, to - from), "ld.global"));
  }
  EXPECT_GE(most, 8) << code;
}

TEST_F(coarsening, a_loop_that_is_known_to_be_long_makes_no_short_kernel) {
  in_groups_of(256);
  const std::string sum = R"(
    br label %loop
  loop:
    %k = phi i32 [0, %start], [%next, %loop]
    %sum = phi float [0.0, %start], [%more, %loop]
    %at = getelementptr inbounds [256 x float], ptr %in_i, i32 %k
    %x = load float, ptr %at
    %more = fadd float %x, %sum
    %next = add nuw nsw i32 %k, 1
    %again = icmp slt i32 %next, %n
    br i1 %again, label %loop, label %done
  done:
    store float %more, ptr %out_i)";
  EXPECT_EQ(factor_of(sum), 4U);
  request.facts.constants = {{16, 4, 1000}};
  EXPECT_EQ(factor_of(sum), 1U);
}

TEST_F(coarsening, a_large_group_gets_a_smaller_block) {
  in_groups_of(1024);
  EXPECT_EQ(factor_of(copy), 4U);
  EXPECT_EQ(traits.local_size[0], 256U);
}

TEST_F(coarsening, groups_share_their_barrier) {
  in_groups_of(256);
  const scoped_variable forced("FALX_COARSEN", " Groups:4 ");
  EXPECT_EQ(count_of(compile(mirror), "bar.sync"), 2) << "one is for the last, partial block";
  EXPECT_EQ(traits.groups_per_block, 4U);
}

TEST_F(coarsening, a_smaller_block_holds_whole_sub_groups) {
  in_groups_of(64);
  const scoped_variable forced("FALX_COARSEN", "items:8");
  EXPECT_EQ(factor_of(copy), 2U);
  EXPECT_EQ(traits.local_size[0], 32U);
}

TEST_F(coarsening, leaves_alone_a_work_item_that_may_wait_for_another) {
  const scoped_variable forced("FALX_COARSEN", "4");
  EXPECT_EQ(factor_of(R"(
    %x = call i32 @__falx_atomic_load_32(ptr %in, i32 0, i32 3)
    store i32 %x, ptr %out_i)"),
            1U);
}

TEST_F(coarsening, leaves_alone_groups_that_part_ways_around_a_barrier) {
  in_groups_of(256);
  const scoped_variable forced("FALX_COARSEN", "groups:2");
  EXPECT_EQ(factor_of(concat(R"(
    %group = udiv i64 %i, 256
    %at = getelementptr inbounds i32, ptr %in, i64 %group
    %flag = load i32, ptr %at
    %skips = icmp eq i32 %flag, 0
    br i1 %skips, label %done, label %work
  work:)",
                             mirror, "\nbr label %done\ndone:")),
            1U);
}

TEST_F(coarsening, a_malformed_setting_is_reported) {
  for (const char* value : {"3", "16", "sideways:2", "items:", ":", "items:2:2"}) {
    const scoped_variable forced("FALX_COARSEN", value);
    EXPECT_HAS(refusal_of(copy), "FALX_COARSEN: cannot use");
  }
  const scoped_variable off("FALX_COARSEN", "OFF");
  EXPECT_EQ(factor_of(copy), 1U);
}

TEST(plans, are_read_as_they_are_described) {
  const jit::plan full{jit::coarsening::items, 4, 8, true, 2, 40, {32, 4, 1}, 3};
  EXPECT_EQ(jit::parse_plan("FALX_PLAN", describe(full)), full);
  EXPECT_EQ(jit::parse_plan("FALX_PLAN", "  Plain "), jit::plan{});
  for (const char* text : {"unroll", "unroll=0", "lanes=3", "block=1,2,3,4", "coarsen=4", "fast"})
    EXPECT_THROW(jit::parse_plan("FALX_PLAN", text), setting_error) << text;
}

} // namespace
} // namespace falx::test
