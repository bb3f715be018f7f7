// falx++ from the outside: its messages, its flags, and what it links.
#include "compiler/workshop.hpp"
#include "support/json.hpp"

#include <filesystem>

namespace falx::test {
namespace {

class diagnostics : public workshop {
protected:
  void verify(const std::string& file, const std::string& flag) {
    must({falx(), flag, "-c", input(file), "-ferror-limit=0", "-Wno-vla-cxx-extension", "-Xclang",
          "-verify", "-Xclang", "-verify-ignore-unexpected=note"});
  }
};

TEST_F(diagnostics, name_what_a_kernel_cannot_do_at_any_optimisation_level) {
  for (const char* level : {"-O0", "-O3"}) verify("refused_code.cpp", level);
}

TEST_F(diagnostics, name_what_a_kernel_cannot_capture) { verify("refused_captures.cpp", "-O0"); }

TEST_F(diagnostics, refuse_alignment_over_a_page) { verify("refused_alignment.cpp", "-O1"); }

TEST_F(diagnostics, warn_of_accesses_that_are_always_null_without_stopping_the_build) {
  verify("null_accesses.cpp", "-Werror");
}

TEST_F(diagnostics, come_once_from_whichever_pass_has_them) {
  folder.write("a.cpp", "#include <sycl/detail/kernel_entry.hpp>\n"
                        "#warning both\n"
                        "static void for_the_host() {}\n"
                        "#ifdef __SYCL_DEVICE_ONLY__\n"
                        "int no_result() {}\n"
                        "#else\n"
                        "void (*used)() = for_the_host;\n"
                        "#endif\n");
  for (const char* mode : {"-c", "-fsyntax-only"})
    EXPECT_EQ(
        must({falx(), mode, "a.cpp", "-Wall", "-Werror", "-Werror=return-type",
              "-Wno-error=#warnings", "-fno-caret-diagnostics", "-fno-diagnostics-show-option"}),
        "a.cpp:2:2: warning: both\n"
        "a.cpp:5:18: warning: non-void function does not return a value\n");
}

TEST_F(diagnostics, catch_kernels_that_the_two_passes_see_differently) {
  const std::string messages = must({falx(), "-c", input("refused_second_pass.cpp")}, 1);
  EXPECT_CONTAINS(messages, ".cpp:6:1: error: this kernel's captures differ");
  EXPECT_CONTAINS(messages, "on the device: 16 bytes, 'first' (int *) at 0, 'second'");
  EXPECT_CONTAINS(messages, ".cpp:14:1: error: this kernel is not launched where");
}

using driver = workshop;

TEST_F(driver, tells_its_version_and_its_use) {
  EXPECT_TRUE(must({falx(), "--version"}).starts_with("Falx 0."));
  EXPECT_CONTAINS(must({falx(), "--help"}), "falx++ -O2 app.cpp -o app");
}

TEST_F(driver, comes_with_tools_that_all_tell_their_version_and_use) {
  for (const auto& tool : std::filesystem::directory_iterator(prefix() / "bin")) {
    if (tool.path().extension() == ".cfg") continue;
    EXPECT_CONTAINS(must({tool.path(), "--version"}), " 0.");
    EXPECT_CONTAINS(must({tool.path(), "--help"}), tool.path().filename().string());
  }
}

TEST_F(driver, tells_clangd_where_the_headers_are) {
  if (!std::filesystem::exists(FALX_CLANGD)) GTEST_SKIP() << "clangd is not installed";
  folder.write("a.cpp", "#include <sycl/sycl.hpp>\nsycl::queue* queue;\n");
  for (const std::string flag : {"-O2", "-fsycl"}) {
    folder.write("compile_commands.json", R"([{"file": "a.cpp", "directory": ")" +
                                              folder.path().string() + R"(", "arguments": [")" +
                                              std::string(falx()) + R"(", ")" + flag +
                                              R"(", "-c", "a.cpp"]}])");
    EXPECT_CONTAINS(must({FALX_CLANGD, "--check=a.cpp", "--check-locations=false"}), ", 0 errors");
  }
}

TEST_F(driver, takes_the_flags_of_dpcpp_without_a_word) {
  folder.write("a.cpp", "#if !defined _OPENMP || SYCL_LANGUAGE_VERSION != 202012L\n#error\n#endif");
  EXPECT_EQ(must({falx(), "-Werror", "-c", "a.cpp", "-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda",
                  "-Xsycl-target-backend", "--cuda-gpu-arch=sm_90", "-Xsycl-target-backend=spir64",
                  "-device pvc", "-fsycl-unnamed-lambda", "-fsycl-device-code-split=per_kernel",
                  "-sycl-std=2020", "-fp-model", "Precise", "-qopenmp", "--gcc-toolchain="}),
            "");
  folder.write("b.cpp", "#ifndef __AVX512F__\n#error\n#endif\nint main() {}");
  EXPECT_EQ(must({falx(), "-Werror", "b.cpp", "-flink-huge-device-code", "--offload-compress",
                  "-foffload-fp32-prec-div", "-fno-offload-fp32-prec-sqrt", "-ftarget-compile-fast",
                  "-fpreview-breaking-changes", "-no-ftz", "-ipo", "-xCORE-AVX512",
                  "-Wno-sycl-strict", "-lsycl"}),
            "");
  EXPECT_CONTAINS(must({falx(), "-xICELAKE-SERVER", "-###", "b.cpp"}), "icelake-server");
}

TEST_F(driver, gives_a_dpcpp_build_the_standard_headers_that_it_takes_for_granted) {
  folder.write("a.cpp",
               "#include <sycl/sycl.hpp>\n"
               "void f(char* p) { std::cerr << strlen(p) << std::sqrt(2.F) << std::endl; }\n"
               "auto start = std::chrono::steady_clock::now();");
  must({falx(), "-fsycl", "-fsyntax-only", "a.cpp"});
}

TEST_F(driver, gives_the_floating_point_model_its_meaning) {
  EXPECT_CONTAINS(must({falx(), "-fp-model=fast", "-###", "-xc++", "/dev/null"}), "-mreassociate");
  EXPECT_CONTAINS(must({falx(), "-fp-model=quick"}, 1), "expected fast, fast=2, precise");
  EXPECT_CONTAINS(must({falx(), "-fsycl-device-only"}, 1), "is not supported");
}

TEST_F(driver, reads_response_files_of_any_length_and_odd_paths) {
  folder.write("a $b \"c\".cpp", "int main() { return VALUE; }");
  std::string flags = "-fsycl\r\n'a $b \"c\".cpp' -DVALUE=7 -o 'my app'\r\n";
  flags += "-DLONG=" + std::string(200'000, 'x');
  folder.write("flags.rsp", flags);
  must({falx(), "@flags.rsp"});
  must({path("my app")}, 7);
}

TEST_F(driver, finds_the_home_folder_where_no_shell_has) {
  folder.write("home/include/value.h", "#define VALUE 7");
  folder.write("home/a.cpp", "#include <value.h>\nint main() { return VALUE + sizeof TEXT; }");
  folder.write("home/flags", "-I~/include $HOME/a.cpp '-DTEXT=\"$HOME\"'");
  const words home{"HOME=" + path("home")};
  must({falx(), "@~/flags", "-o${HOME}/app", "-Wl,-Map=~/map"}, 0, home);
  must({prefix() / "bin/falx-run", "~/app"}, 7 + sizeof "$HOME", home);
  EXPECT_CONTAINS(text_of("home/map"), "main");
  EXPECT_CONTAINS(must({prefix() / "bin/falx-compile", "-t", "cpu:x86-64", "~/app"}, 1, home),
                  "holds no kernel");
}

TEST_F(driver, reports_a_full_disk) {
  folder.write("a.cpp", "int x;");
  EXPECT_CONTAINS(must({"sh", "-c", "\"$0\" -E a.cpp > /dev/full", falx()}, 1), "No space left");
}

using reports = workshop;

TEST_F(reports, stay_valid_for_a_latin_1_file_name_and_go_to_the_home_folder) {
  std::filesystem::copy(input("writes_reports.cpp"), path("caf\xe9 \"1\".cpp"));
  must({falx(), "caf\xe9 \"1\".cpp"});
  must({path("a.out")}, 42,
       {"HOME=" + path(""), "FALX_TRACE=~/trace.json", "FALX_CACHE_DIR=$HOME/cache"});
  EXPECT_TRUE(std::filesystem::exists(path("cache")));
  EXPECT_TRUE(json::accept(text_of("trace.json")));
  for (const char* file : {"trace.json", "graph.dot"})
    EXPECT_CONTAINS(text_of(file), "caf\uFFFD \\\"1\\\".cpp");
}

using host_flags = workshop;

TEST_F(host_flags, that_instrument_leave_kernels_alone) {
  must({falx(), "-O0", "-g", "-std=c++23", "-fsanitize=address,undefined", "--coverage",
        "-fstack-protector-all", "-frounding-math", input("hardened.cpp")});
  must({path("a.out")});
}

TEST_F(host_flags, that_harden_and_optimise_leave_kernels_alone) {
  must({falx(), "-O2", "-flto", "-fuse-ld=lld", "-fopenmp", "-march=native", "-D_FORTIFY_SOURCE=2",
        "-D_GLIBCXX_ASSERTIONS", "-fno-exceptions", "-fno-rtti", input("hardened.cpp")});
  must({path("a.out")});
}

TEST_F(host_flags, for_openmp_make_each_work_item_a_team_of_one) {
  must({falx(), "-fopenmp", input("openmp.cpp")});
  EXPECT_EQ(must({path("a.out")}), "host 2498, device 2498\n");
}

using second_pass = workshop;

TEST_F(second_pass, works_through_a_precompiled_header_and_lists_its_dependencies) {
  must({falx(), "-c", input("two_sides.hpp"), "-o", "header.pch"});
  must({falx(), "-include-pch", "header.pch", "-MMD", "-MF", "a.d", input("two_sides.cpp")});
  EXPECT_EQ(must({path("a.out")}), both_sides);
  EXPECT_CONTAINS(text_of("a.d"), "device_side.hpp");
}

TEST_F(second_pass, survives_preprocessing) {
  must({falx(), "-E", input("two_sides.cpp"), "-o", "joined.ii"});
  must({falx(), "joined.ii"});
  EXPECT_EQ(must({path("a.out")}), both_sides);
}

TEST_F(second_pass, gives_eigen_portable_code_and_the_hosts_layout) {
  const char* const eigen = "/usr/include/eigen3";
  if (!std::filesystem::exists(eigen)) GTEST_SKIP() << "libeigen3-dev is not installed";
  EXPECT_EQ(must({falx(), "-march=native", "-isystem", eigen, input("eigen.cpp")}), "");
  EXPECT_EQ(must({path("a.out")}), "739\n");
}

class small_two_sided_source : public workshop {
protected:
  void SetUp() override {
    folder.write("a.cpp", "#include <sycl/detail/kernel_entry.hpp>\n"
                          "#ifdef __SYCL_DEVICE_ONLY__\n#include \"device.h\"\n#endif\n");
    folder.write("device.h", "");
  }
};

TEST_F(small_two_sided_source, is_not_served_stale_by_ccache) {
  if (attempt({"sh", "-c", "command -v ccache"}).status != 0) GTEST_SKIP() << "no ccache";
  const words command{"ccache", falx(), "-c", "a.cpp"};
  const words cache{"CCACHE_DIR=" + path("cache")};
  must(command, 0, cache);
  folder.write("device.h", "static_assert(false, \"changed\");");
  EXPECT_CONTAINS(must(command, 1, cache), "changed");
}

TEST_F(small_two_sided_source, keeps_its_device_side_in_every_mode) {
  EXPECT_CONTAINS(must({falx(), "-MM", "a.cpp"}), "device.h");
  folder.write("device.h", "static_assert(false, \"seen\");");
  EXPECT_CONTAINS(must({falx(), "-c", "-save-temps", "a.cpp"}, 1), "seen");
  EXPECT_CONTAINS(must({"sh", "-c", "\"$0\" -c -xc++ - < a.cpp", falx()}, 1), "seen");
  EXPECT_CONTAINS(must({"sh", "-c", "\"$0\" -E -xc++ - < a.cpp", falx()}), "seen");
}

using linking = workshop;

TEST_F(linking, finds_external_functions_wherever_the_linker_does) {
  must({falx(), "-c", "-fPIC", input("external_leaf.cpp"), input("external_middle.cpp"),
        input("external_kernel.cpp"), input("calls_answer.cpp")});
  const auto link_and_run = [&](words command) {
    command.insert(command.begin() + 1, {"calls_answer.o", "external_kernel.o"});
    must(command);
    must({path("a.out")}, 42);
  };
  must({"ar", "rcs", "libparts.a", "external_leaf.o", "external_middle.o"});
  link_and_run({falx(), "-L.", "-lparts", "-Wl,--gc-sections"});

  must({falx(), "-shared", "external_leaf.o", "-o", "libleaf.so"});
  link_and_run({falx(), "external_middle.o", "-Wl,--as-needed", path("libleaf.so")});

  const std::string lib = prefix() / "lib";
  link_and_run({"g++", "libparts.a", "-L" + lib, "-Wl,-rpath," + lib, "-lfalx"});

  EXPECT_CONTAINS(must({falx(), "calls_answer.o", "external_kernel.o", "external_middle.o"}, 1),
                  "leaf(int)");

  must({falx(), "-shared", "external_kernel.o", "libparts.a", "-o", "libanswer.so"});
  must({"g++", input("opens_answer.cpp"), "-ldl", "-o", "opener"});
  must({path("opener"), path("libanswer.so")}, 42);
}

/// The setting that puts it in the way, as oneAPI's scripts do.
std::string another_vendors_loader(const scratch_folder& folder) {
  const std::string source = folder.write("other/loader.c", "int urLoaderInit() { return 1; }");
  const std::string other = folder.path() / "other";
  EXPECT_EQ(run({"cc", "-shared", "-fPIC", source, "-Wl,-soname,libur_loader.so.0", "-o",
                 other + "/libur_loader.so.0"})
                .status,
            0);
  return "LD_LIBRARY_PATH=" + other;
}

TEST_F(linking, passes_over_another_vendors_loader_with_each_linker) {
  const words shell{another_vendors_loader(folder)};
  must({falx(), "-c", input("two_sides.cpp")});
  for (const char* linker : {"-fuse-ld=bfd", "-fuse-ld=gold", "-fuse-ld=lld"}) {
    must({falx(), linker, "two_sides.o"}, 0, shell);
    EXPECT_EQ(must({path("a.out")}, 0, shell), both_sides) << linker;
  }
}

class package : public workshop {
protected:
  void pack(const std::string& generator) {
    // Looking the shared libraries' packages up would take longer than all these tests.
    must({FALX_CPACK, "--config", prefix() / "CPackConfig.cmake", "-G", generator, "-B", ".", "-D",
          "CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF"});
  }
};

TEST_F(package, tarball_serves_cmake_and_pkg_config_wherever_it_is_moved) {
  pack("TZST");
  must({"sh", "-c", "tar xf falx-*.tar.zst && mv falx-*-linux-x86_64 'moved falx'"});
  std::filesystem::create_symlink(path("moved falx/bin/falx++"), path("falx++"));

  must({FALX_CMAKE, "-S", input("project"), "-B", "user", "-GNinja",
        "-DCMAKE_CXX_COMPILER=" + path("falx++"), "-DCMAKE_PREFIX_PATH=" + path("moved falx"),
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  const std::string other_loader = another_vendors_loader(folder);
  must({FALX_CMAKE, "--build", "user"}, 0, {other_loader});
  EXPECT_CONTAINS(text_of("user/compile_commands.json"), "moved falx/include");

  // With a cache of its own the program loads the JIT too.
  const std::string loaded =
      must({path("user/app")}, 0, {"LD_DEBUG=files", "FALX_CACHE_DIR=" + path("cache")});
  EXPECT_CONTAINS(loaded, both_sides);
  EXPECT_FALSE(contains(loaded, (prefix() / "lib").string()));

  must({"sh", "-c", "eval g++ $(find user -name two_sides.cpp.o) $(pkg-config --libs falx)"}, 0,
       {"PKG_CONFIG_PATH=" + path("moved falx/lib/pkgconfig"), other_loader});
  EXPECT_EQ(must({path("a.out")}, 0, {other_loader}), both_sides);

  must({FALX_CMAKE, "-S", input("host_project"), "-B", "host", "-GNinja",
        "-DCMAKE_CXX_COMPILER=g++", "-DCMAKE_PREFIX_PATH=" + path("moved falx"),
        "-DOBJECT=" + must({"find", path("user"), "-name", "two_sides.cpp.o", "-printf", "%p"})});
  must({FALX_CMAKE, "--build", "host"}, 0, {other_loader});
  EXPECT_EQ(must({path("host/app")}, 0, {other_loader}), both_sides);
}

TEST_F(package, deb_holds_the_compiler_and_depends_on_clang) {
  pack("DEB");
  EXPECT_CONTAINS(must({"sh", "-c", "dpkg-deb --field falx_*.deb Depends"}), "clang-22");
  must({"sh", "-c", "dpkg-deb --extract falx_*.deb root && mv root/usr moved"});
  EXPECT_CONTAINS(must({path("moved/bin/falx-ls")}), "[native_cpu:cpu:0]");
  must({path("moved/bin/falx++"), input("two_sides.cpp")});
  EXPECT_EQ(must({path("a.out")}), both_sides);
}

} // namespace
} // namespace falx::test
