// DPC++'s macros and header paths, and the folder of Intel's names.
#include "compiler/workshop.hpp"

namespace falx::test {
namespace {

class names : public workshop {
protected:
  const std::filesystem::path intel = prefix() / "lib/falx/intel";
};

TEST_F(names, come_with_fsycl_alone) {
  folder.write(
      "a.cpp",
      "#include <sycl/half_type.hpp>\n"
      "#include <image.hpp>\n"
      "static_assert(__SYCL_COMPILER_VERSION > 20221105 && __LIBSYCL_MAJOR_VERSION == 8);\n"
      "#ifdef __INTEL_LLVM_COMPILER\n#error\n#endif\n"
      "constexpr int number_of(sycl::aspect which) {\n"
      "  switch (which) {\n"
      "#define __SYCL_ASPECT(name, id) case sycl::aspect::name: return id;\n"
      "#include <sycl/info/aspects.def>\n"
      "#include <sycl/info/aspects_deprecated.def>\n"
      "  }\n"
      "}\n"
      "static_assert(number_of(sycl::aspect::gpu) == 1);\n"
      "static_assert(sycl::range<2>{sycl::id<2>(3, 4)}.size() == 12);\n"
      "static_assert(sycl::is_device_copyable<int, void>::value);\n"
      "bool is_host(const sycl::device& device) { return device.is_host(); }\n"
      "void choose(sycl::queue& queue) { queue = sycl::cpu_selector{}; }\n"
      "#ifdef __SYCL_DEVICE_ONLY__\n"
      "const __attribute__((opencl_constant)) char format[] = \"%d\";\n"
      "using constant_text = const char* [[clang::opencl_constant]];\n"
      "int print() { return sycl::ext::oneapi::experimental::printf(format, 1); }\n"
      "#endif\n");
  EXPECT_EQ(must({falx(), "-fsycl", "-Wall", "-mllvm=-loopopt=0", "-mllvm", "-loopopt=0",
                  "-fsyntax-only", "a.cpp"}),
            "");
  EXPECT_CONTAINS(must({falx(), "-fsyntax-only", "a.cpp"}, 1), "__SYCL_COMPILER_VERSION");
}

TEST_F(names, of_intels_compilers_say_that_they_are_falx) {
  for (const char* program : {"icpx", "icx"}) {
    const std::string version = must({intel / "bin" / program, "--version"});
    EXPECT_TRUE(version.starts_with("Falx 0.")) << version;
    EXPECT_CONTAINS(version, "Intel(R) oneAPI DPC++/C++ Compiler");
  }
}

TEST_F(names, of_intel_make_a_failed_assertion_abort) {
  folder.write("a.cpp", "#include <sycl/sycl.hpp>\n"
                        "#include <csignal>\n"
                        "int main(int count, char**) try {\n"
                        "  std::signal(SIGABRT, [](int) { std::_Exit(3); });\n"
                        "  sycl::queue queue([](sycl::exception_list all) {\n"
                        "    std::rethrow_exception(*all.begin());\n"
                        "  });\n"
                        "  queue.single_task([=] { assert(count == 7); }).wait_and_throw();\n"
                        "} catch (const sycl::exception&) { return 2; }\n");
  must({intel / "bin/icpx", "-fsycl", "a.cpp"});
  const std::string last_words = must({path("a.out")}, 3);
  EXPECT_CONTAINS(last_words, "assertion `count == 7' failed");
  EXPECT_CONTAINS(last_words,
                  "global id: [0,0,0], local id: [0,0,0] Assertion `count == 7` failed.");
  must({falx(), "-fsycl", "a.cpp"});
  must({path("a.out")}, 2);
}

TEST_F(names, serve_a_project_that_insists_on_them) {
  folder.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\n"
                                 "set(CMAKE_C_COMPILER icx)\n"
                                 "set(CMAKE_CXX_COMPILER icpx)\n"
                                 "project(app C CXX)\n"
                                 "find_package(IntelSYCL REQUIRED)\n"
                                 "find_library(SYCL_BY_NAME sycl REQUIRED)\n"
                                 "message(STATUS \"maker ${CMAKE_CXX_COMPILER_ID}\")\n"
                                 "add_executable(app app.cpp plain.c)\n"
                                 "add_sycl_to_target(TARGET app SOURCES app.cpp)\n");
  folder.write("plain.c", "int forty(void) { int class = 40; return class; }");
  folder.write("app.cpp",
               "#include <sycl/sycl.hpp>\n"
               "extern \"C\" int forty();\n"
               "int main() {\n"
               "  sycl::queue queue;\n"
               "  int* out = sycl::malloc_shared<int>(1, queue);\n"
               "  queue.single_task([=] { *out = __LIBSYCL_MAJOR_VERSION / 4; }).wait();\n"
               "  return forty() + *out;\n"
               "}\n");
  const words found{"PATH=" + (intel / "bin").string() + ':' + std::getenv("PATH"),
                    "CMAKE_PREFIX_PATH=" + intel.string()};
  EXPECT_CONTAINS(must({FALX_CMAKE, "-GNinja", "-B", "build"}, 0, found), "maker IntelLLVM");
  must({FALX_CMAKE, "--build", "build"}, 0, found);
  must({path("build/app")}, 42);
}

} // namespace
} // namespace falx::test
