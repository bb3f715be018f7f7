// The passes that -fsycl-targets= asks for. A GPU's is seen in what falx-compile makes of it.
#include "compiler/workshop.hpp"

namespace falx::test {
namespace {

class targets : public workshop {
protected:
  std::string compile(words flags, int status = 0) const {
    flags.insert(flags.begin(), {falx(), "-fno-caret-diagnostics"});
    return must(flags, status);
  }

  void build_marks(const words& flags) const {
    for (words command : {words{"-DFAR", "-c", "-o", "far.o"}, words{"far.o"}}) {
      command.push_back(input("targets.cpp"));
      command.insert(command.end(), flags.begin(), flags.end());
      EXPECT_EQ(compile(command), "");
    }
  }

  std::string run_on_cpu(int status = 0) const {
    return must({path("a.out")}, status, {"ONEAPI_DEVICE_SELECTOR=native_cpu:*"});
  }

  /// Its messages, then all that it dumps.
  std::string code_for(const std::string& target) const {
    const scratch_folder dumps;
    std::string text = must({prefix() / "bin/falx-compile", "-t", target, "a.out"}, 0,
                            {"FALX_DUMP=" + dumps.path().string()});
    for (const auto& file : std::filesystem::directory_iterator(dumps.path()))
      text += text_of(file.path());
    return text;
  }

  void write_kernel(const std::string& body, const std::string& before = "") const {
    folder.write("a.cpp", "#include <sycl/sycl.hpp>\n#include <cstdio>\n" + before +
                              "int main() try {\n"
                              "  sycl::queue queue;\n"
                              "  int* out = sycl::malloc_shared<int>(1, queue);\n"
                              "  queue.parallel_for(sycl::nd_range<1>(1, 1), [out](auto) {\n" +
                              body +
                              "\n  }).wait();\n"
                              "  return *out;\n"
                              "} catch (const sycl::exception& cause) {\n"
                              "  return std::puts(cause.what()), 99;\n"
                              "}\n");
  }
};

TEST_F(targets, each_device_gets_the_nearest_pass_of_its_family) {
  build_marks({"-fsycl", "-fsycl-targets=NVIDIA_GPU_SM_90, nvptx64-nvidia-cuda,amd_gpu_gfx90a",
               "-Xsycl-target-backend=nvptx64-nvidia-cuda", "-O3 --cuda-gpu-arch=sm_80"});
  EXPECT_EQ(run_on_cpu(), "33000000\n");
  for (const auto& [target, mark] : {std::pair{"cuda:sm_75", "33000000"},
                                     {"cuda:sm_86", "11008800"},
                                     {"cuda:sm_100", "11009900"},
                                     {"hip:gfx90a", "22000704"},
                                     {"hip:gfx1100", "33000000"}})
    EXPECT_CONTAINS(code_for(target), mark);
}

TEST_F(targets, only_fsycl_brings_a_macro) {
  build_marks({"-fsycl"});
  EXPECT_CONTAINS(code_for("cuda:sm_90"), "33000000");
  build_marks({});
  EXPECT_EQ(run_on_cpu(), "44000000\n");
}

TEST_F(targets, preprocessed_text_and_dependencies_cover_every_pass) {
  folder.write("mark.h", "*out = 7654321;");
  write_kernel("#ifdef __NVPTX__\n#include \"mark.h\"\n#else\n*out = 3;\n#endif");
  const std::string nvidia = "-fsycl-targets=nvptx64-nvidia-cuda";
  EXPECT_CONTAINS(compile({nvidia, "-M", "a.cpp"}), "mark.h");
  compile({nvidia, "-MD", "-c", "a.cpp"});
  EXPECT_CONTAINS(text_of("a.d"), "mark.h");
  compile({nvidia, "-E", "a.cpp", "-o", "a.ii"});
  compile({nvidia, "a.ii"});
  run_on_cpu(3);
  EXPECT_CONTAINS(code_for("cuda:sm_90"), "7654321");
}

TEST_F(targets, each_pass_warns_once_and_a_source_that_tests_nothing_has_none) {
  folder.write("a.cpp", "#include <sycl/detail/kernel_entry.hpp>\n"
                        "#ifdef __SYCL_DEVICE_ONLY__\n#warning any\n"
                        "#ifdef __NVPTX__\n#warning nvidia\n#endif\n#endif\n");
  for (const char* mode : {"-c", "-fsyntax-only"})
    EXPECT_EQ(compile({mode, "a.cpp", "-fsycl", "-fsycl-targets=nvidia_gpu_sm_80,nvidia_gpu_sm_90",
                       "-fno-diagnostics-show-option"}),
              "a.cpp:3:2: warning: any\na.cpp:5:2: warning: nvidia\n");
  // Only a device pass would have this macro. libc++ tests __NVPTX__.
  folder.write(
      "b.cpp",
      "#include <sycl/detail/kernel_entry.hpp>\n#ifdef __FALX_TARGET_PASS__\n#error\n#endif\n");
  compile({"-c", "b.cpp", "-stdlib=libc++", "-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda"});
  EXPECT_CONTAINS(compile({"-c", "b.cpp", "-fsycl-targets=nvidai"}), "'nvidai', which is no known");
}

TEST_F(targets, a_pass_warns_in_colour_far_down_a_file) {
  std::string text = "#include <sycl/detail/kernel_entry.hpp>\n";
  for (int line = 0; line < 2000; ++line) text += "extern int earlier;\n";
  folder.write("a.cpp", text + "#ifdef __SYCL_DEVICE_ONLY__\nchar late = 300;\n#endif\n");
  EXPECT_CONTAINS(compile({"-c", "a.cpp", "-fsycl", "-fcaret-diagnostics", "-fcolor-diagnostics"}),
                  "char late = 300;");
}

TEST_F(targets, inline_ptx_and_built_ins_reach_the_code) {
  write_kernel("#ifdef __NVPTX__\n"
               "  float x = __nvvm_rcp_approx_ftz_f(float(*out));\n"
               "  asm(\"tanh.approx.f32 %0, %0;\" : \"+f\"(x));\n"
               "  *out = int(x) + __nvvm_read_ptx_sreg_smid();\n"
               "#else\n  *out = 1;\n#endif",
               "#include <immintrin.h>\n"
               "long host() { long t; asm(\"rdtsc\" : \"=a\"(t) :: \"rdx\"); return t; }\n");
  EXPECT_EQ(compile({"a.cpp", "-fsycl", "-fsycl-targets=nvidia_gpu_sm_80"}), "");
  const std::string code = code_for("cuda:sm_90");
  for (const char* instruction : {"rcp.approx.ftz.f32", "tanh.approx.f32 %", "%smid"})
    EXPECT_CONTAINS(code, instruction);
}

TEST_F(targets, a_kernel_that_is_empty_for_a_device_names_the_flag) {
  write_kernel("#ifdef __AMDGCN__\n*out = 1;\n#endif");
  EXPECT_EQ(compile({"a.cpp", "-fsycl"}), "");
  EXPECT_CONTAINS(run_on_cpu(99),
                  "empty in the pass that this device gets, and not under __AMDGCN__");
  EXPECT_CONTAINS(code_for("hip:gfx942"), "-fsycl-targets=amdgcn-amd-amdhsa --offload-arch=gfx942");

  write_kernel("#ifndef __NVPTX__\n*out = 1;\n#endif");
  compile({"a.cpp", "-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda"});
  run_on_cpu(1);
  EXPECT_CONTAINS(code_for("cuda:sm_90"), "and not under __SPIR__");
}

TEST_F(targets, a_pass_that_fails_warns_and_another_stands_in) {
  write_kernel(
      "#if defined(__NVPTX__) || defined(__SPIR__)\n*out = unknown();\n#else\n*out = 7;\n#endif");
  const std::string messages =
      compile({"a.cpp", "-Werror", "-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda"});
  EXPECT_CONTAINS(messages, "a.cpp:8:8: warning: use of undeclared identifier 'unknown'");
  EXPECT_CONTAINS(messages, "so its portable pass has no target's macro");
  EXPECT_CONTAINS(messages, "so NVIDIA GPUs get its portable pass");
  run_on_cpu(7);

  write_kernel("#ifdef __SPIR__\n*out = unknown();\n#endif");
  compile({"a.cpp", "-fsycl"});
  EXPECT_CONTAINS(run_on_cpu(99), "it is empty in the pass");

  write_kernel("#ifdef __SPIR__\n#endif\nthrow 1;");
  EXPECT_CONTAINS(compile({"a.cpp", "-fsycl"}, 1), "error: a kernel cannot throw");
}

} // namespace
} // namespace falx::test
