// The second pass beside all that a compilation reads precompiled, or writes.
#include "compiler/workshop.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace falx::test {
namespace {

class modules : public workshop {
protected:
  std::string compile(const words& flags, int status = 0) const {
    words command{falx(), "-std=c++20", "-fprebuilt-module-path=.", "-I" + input("")};
    command.insert(command.end(), flags.begin(), flags.end());
    return must(command, status);
  }

  void link_and_run() const {
    compile({input("modules/main.cpp"), "launch.o", "sides.o"});
    EXPECT_EQ(must({path("a.out")}), "host 1, module 2, importer 2\n");
  }

  /// No kernel can call the host's side().
  void SetUp() override {
    folder.write("side.h", "#pragma once\ninline void side() {\n"
                           "#ifndef __SYCL_DEVICE_ONLY__\nthrow 1;\n#endif\n}\n");
  }

  /// It compiles only if its kernel takes the device's side().
  void write_user(const std::string& imports) const {
    folder.write("user.cpp", "#include <bare_kernel.hpp>\n" + imports +
                                 "\nvoid* image = bare_kernel([] { side(); });");
  }
};

TEST_F(modules, built_in_one_step_have_both_sides) {
  for (const std::string name : {"sides", "launch"})
    compile({"-c", input("modules/" + name + ".cppm"), "-fmodule-output=" + name + ".pcm"});
  link_and_run();
}

TEST_F(modules, built_in_two_steps_have_both_sides) {
  for (const std::string name : {"sides", "launch"}) {
    compile({"--precompile", input("modules/" + name + ".cppm")});
    compile({"-c", name + ".pcm"});
  }
  link_and_run();
}

TEST_F(modules, keep_the_device_side_in_one_file_and_list_its_headers) {
  folder.write("part.cppm", "module;\n#ifdef __SYCL_DEVICE_ONLY__\n#include \"device.h\"\n#endif\n"
                            "#include \"side.h\"\nexport module m:part;\nexport using ::side;");
  folder.write("device.h", "");
  folder.write("m.cppm", "export module m;\nexport import :part;");
  compile({"--precompile", "part.cppm", "-o", "m-part.pcm", "-MMD", "-MF", "part.d"});
  EXPECT_CONTAINS(text_of("part.d"), "device.h");
  compile({"-c", "m.cppm", "-fno-modules-reduced-bmi", "-fmodule-output=m.pcm"});
  std::filesystem::rename(path("m.pcm"), path("moved.pcm"));
  write_user("import m;");
  compile({"-c", "user.cpp", "-fmodule-file=m=moved.pcm"});
  EXPECT_CONTAINS(compile({"-c", "user.cpp", "-fmodule-file=m=moved.pcm", "-save-temps"}, 1),
                  "drop -save-temps");
}

TEST_F(modules, that_fail_for_the_device_serve_only_files_without_kernels) {
  folder.write("m.cppm", "export module m;\n#ifdef __SYCL_DEVICE_ONLY__\n#error\n#endif\n"
                         "export inline void side() {}");
  EXPECT_EQ(compile({"--precompile", "m.cppm"}), "");
  folder.write("host.cpp", "import m;\nvoid f() { side(); }");
  compile({"-c", "host.cpp"});
  write_user("import m;");
  EXPECT_CONTAINS(compile({"-c", "user.cpp"}, 1), "kernels cannot use the module 'm'");
}

TEST_F(modules, in_clangs_cache_are_built_for_each_side) {
  folder.write("module.modulemap", "module side { header \"side.h\" }");
  write_user("#include \"side.h\"");
  for (int round = 0; round < 2; ++round)
    compile({"-c", "user.cpp", "-fmodules", "-fno-implicit-module-maps",
             "-fmodule-map-file=module.modulemap", "-fmodules-cache-path=cache"});
}

TEST_F(modules, that_are_header_units_are_refused_if_the_sides_differ) {
  compile({"-fmodule-header", "-xc++-header", "side.h", "-o", "side.pcm"});
  write_user("import \"side.h\";");
  EXPECT_CONTAINS(compile({"-c", "user.cpp", "-fmodule-file=side.pcm"}, 1),
                  "precompiled only for the host");
}

class written_files : public workshop {
protected:
  void SetUp() override {
    folder.write("a.cpp", "#include <bare_kernel.hpp>\n"
                          "#ifdef __SYCL_DEVICE_ONLY__\n#include \"device.h\"\n"
                          "int device_alone(int x) { return x + 1; }\n"
                          "#else\nint host_alone(int x) { return x + 1; }\n#endif\n"
                          "void* launch(int* p) { return bare_kernel([=] { *p = 1; }); }\n");
    folder.write("device.h", "");
  }

  /// The text of each file that appears, by its name.
  std::map<std::string, std::string> written_by(const words& flags) const {
    words command{falx(), "-I" + input(""), "a.cpp"};
    command.insert(command.end(), flags.begin(), flags.end());
    must(command);
    std::map<std::string, std::string> files;
    for (const auto& file : std::filesystem::directory_iterator(folder.path()))
      files[file.path().filename()] = text_of(file.path().filename());
    files.erase("a.cpp");
    files.erase("device.h");
    return files;
  }
};

TEST_F(written_files, of_a_compilation_describe_the_host) {
  auto files =
      written_by({"-c", "-O1", "-g", "-gsplit-dwarf", "--coverage", "-fstack-usage",
                  "-fsave-optimization-record", "-ftime-trace", "-ftime-report", "-save-stats",
                  "--serialize-diagnostics", "a.dia", "-MJ", "a.command", "-MD"});
  for (const char* name : {"a.o", "a.dwo", "a.gcno", "a.su", "a.opt.yaml"}) {
    EXPECT_PRED2(contains, files[name], "host_alone") << name;
    EXPECT_FALSE(contains(files[name], "device_alone")) << name;
  }
  EXPECT_CONTAINS(files["a.d"], "device.h");
  EXPECT_CONTAINS(files["a.json"], "CodeGenPasses");
  EXPECT_TRUE(files["a.dia"].starts_with("DIAG"));
  EXPECT_EQ(std::ranges::count(files["a.stats"], '{'), 1);
  EXPECT_EQ(std::ranges::count(files["a.command"], '{'), 1);
  EXPECT_EQ(files.size(), 10);
}

TEST_F(written_files, of_the_preprocessor_describe_the_host_and_list_all_headers) {
  auto files = written_by({"-E", "-o", "a.ii", "-MJ", "a.command", "-MMD", "-ftime-trace"});
  EXPECT_FALSE(contains(files["a.command"], "__SYCL_DEVICE_ONLY__"));
  EXPECT_CONTAINS(files["a.d"], "device.h");
  EXPECT_FALSE(contains(files["a.d"], "-:"));
  files.erase("a.json");
  EXPECT_EQ(files.size(), 3);
}

TEST_F(written_files, that_would_hold_the_hosts_kernels_are_refused) {
  written_by({"-emit-ast"});
  EXPECT_CONTAINS(must({falx(), "-c", "a.ast"}, 1), "precompiled only for the host");
}

} // namespace
} // namespace falx::test
