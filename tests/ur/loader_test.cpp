#include "ur/with_mocks.hpp"

#include <ur_ddi.h>
#include <ur_lists.hpp>

#include <set>
#include <thread>

#include <dlfcn.h>

namespace falx::test {
namespace {

class loader : public with_mocks {
protected:
  static std::vector<ur_falx_failure_t> failures() {
    return list_from<ur_falx_failure_t>(urFalxLoaderGetFailures);
  }

  static std::vector<ur_backend_t> backends() {
    std::vector<ur_backend_t> all;
    for (auto* const adapter : adapters())
      urAdapterGetInfo(adapter, UR_ADAPTER_INFO_BACKEND, sizeof all[0], &all.emplace_back(),
                       nullptr);
    return all;
  }

  const std::filesystem::path library = prefix() / "lib/falx/libur_loader.so.0";
};

TEST_F(loader, exports_the_221_entry_points_under_one_version) {
  std::set<std::string> names{"urLoaderInit",
                              "urLoaderTearDown",
                              "urDeviceGetSelected",
                              "urLoaderConfigCreate",
                              "urLoaderConfigRetain",
                              "urLoaderConfigRelease",
                              "urLoaderConfigGetInfo",
                              "urLoaderConfigEnableLayer",
                              "urLoaderConfigSetCodeLocationCallback",
                              "urLoaderConfigSetMockingEnabled"};
#define FALX_ADD_NAME(function, table, slot) names.insert(#function);
  FALX_UR_SLOTS(FALX_ADD_NAME)
  EXPECT_EQ(names.size(), 221U);
  void* const handle = dlopen("libur_loader.so.0", RTLD_NOW | RTLD_NOLOAD);
  ASSERT_NE(handle, nullptr);
  for (const std::string& name : names)
    EXPECT_NE(dlvsym(handle, name.c_str(), "LIBUR_LOADER_0.12"), nullptr) << name;
  dlclose(handle);
}

TEST_F(loader, hands_out_its_entry_points_as_tables) {
  ur_queue_dditable_t table{};
  EXPECT_EQ(urGetQueueProcAddrTable(UR_API_VERSION_0_11, &table),
            UR_RESULT_ERROR_UNSUPPORTED_VERSION);
  ASSERT_EQ(urGetQueueProcAddrTable(UR_API_VERSION_0_12, &table), success);
  EXPECT_EQ(table.pfnFinish, &urQueueFinish);
}

TEST_F(loader, serves_a_c_program_with_the_adapters_in_its_own_folder) {
  const auto moved = folder.path() / library.filename();
  std::filesystem::copy_file(library, moved);
  install(path_for("hip"));
  install(path_for("unheard_of"));
  const outcome result =
      run({prefix() / "tests/bin/ur_c_client"}, {"LD_PRELOAD=" + moved.string()});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "back end 5\n");
}

TEST_F(loader, takes_each_adapter_from_the_first_folder_that_has_it) {
  const mock_controls& first = install(path_for("native_cpu", "a, b"));
  const mock_controls& second = install(path_for("native_cpu", "c"));
  install(path_for("hip", "c")).backend = UR_BACKEND_HIP;
  const std::string root = folder.path();
  set("UR_ADAPTERS_SEARCH_PATH", " '" + root + "/a, b' , " + root + "/c/,");
  set("ONEAPI_DEVICE_SELECTOR", "native_cpu:*;hip:*");
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  EXPECT_EQ(backends(), (std::vector{UR_BACKEND_HIP, UR_BACKEND_NATIVE_CPU}));
  EXPECT_EQ(first.starts, 1);
  EXPECT_EQ(second.starts, 0);
}

TEST_F(loader, loads_only_the_forced_adapters_and_each_once) {
  add_mock("of_any_name", UR_BACKEND_OPENCL);
  std::filesystem::create_symlink(path_for("of_any_name"), path_for("link"));
  force(path_for("link"));
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  EXPECT_EQ(backends(), std::vector{UR_BACKEND_OPENCL});
}

TEST_F(loader, skips_a_broken_adapter_and_keeps_the_reason) {
  force(path_for("missing"));
  force(folder.write("libur_adapter_text.so.0", std::string(200, 'x')));
  force("libm.so.6");
  force(library);
  force(mock_library("ur_foreign_adapter"));
  set("FOREIGN_ADAPTER_IS_NEWER", "1");
  add_mock("failing").get_result = UR_RESULT_ERROR_OUT_OF_RESOURCES;
  add_mock("double").adapter_count = 2;
  add_mock("good", UR_BACKEND_CUDA);
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  EXPECT_EQ(backends(), std::vector{UR_BACKEND_CUDA});

  const std::vector<std::pair<std::string, std::string>> expected{
      {"missing", "No such file"},
      {"text", "invalid ELF header"},
      {"libm.so.6", "is not a Unified Runtime adapter"},
      {"libur_loader.so.0", "is not a Unified Runtime adapter"},
      {"libur_foreign_adapter.so", "does not offer version 0.12"},
      {"failing", "UR_RESULT_ERROR_OUT_OF_RESOURCES"},
      {"double", "2 adapters, not 1"}};
  const auto found = failures();
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    EXPECT_EQ(found[index].name, expected[index].first);
    EXPECT_PRED2(contains, found[index].reason, expected[index].second);
    EXPECT_STRNE(found[index].remedy, "");
    EXPECT_EQ(found[index].kind, UR_FALX_FAILURE_KIND_BROKEN);
  }
}

TEST_F(loader, passes_on_why_an_adapter_has_nothing_to_offer) {
  mock_controls& cuda = add_mock("cuda");
  cuda.adapter_count = 0;
  cuda.reason = "no driver";
  cuda.remedy = "install one";
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  EXPECT_TRUE(adapters().empty());
  const ur_falx_failure_t found = failures().at(0);
  EXPECT_STREQ(found.reason, "no driver");
  EXPECT_STREQ(found.remedy, "install one");
  EXPECT_EQ(found.kind, UR_FALX_FAILURE_KIND_NOTHING_TO_OFFER);
}

TEST_F(loader, never_starts_a_back_end_that_is_ruled_out) {
  const mock_controls& cuda = add_mock("cuda", UR_BACKEND_CUDA);
  add_mock("native_cpu");
  for (const auto& [name, value] : {std::pair{"ONEAPI_DEVICE_SELECTOR", "native_cpu:*"},
                                    {"ONEAPI_DEVICE_SELECTOR", "*:*;!cuda:*"},
                                    {"ONEAPI_DEVICE_SELECTOR", "*:cpu"},
                                    {"SYCL_BE", "native_cpu"}}) {
    SCOPED_TRACE(value);
    const scoped_variable setting(name, value);
    ASSERT_EQ(urLoaderInit(0, nullptr), success);
    EXPECT_EQ(backends(), std::vector{UR_BACKEND_NATIVE_CPU});
    EXPECT_EQ(failures().at(0).kind, UR_FALX_FAILURE_KIND_RULED_OUT);
    EXPECT_PRED2(contains, failures().at(0).reason, name);
    urLoaderTearDown();
  }
  EXPECT_EQ(cuda.starts, 0);
}

TEST_F(loader, starts_opencl_only_when_every_adapter_is_asked_for) {
  const mock_controls& opencl = add_mock("opencl", UR_BACKEND_OPENCL);
  add_mock("native_cpu");
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  const auto native = list_from<ur_adapter_handle_t>(urFalxLoaderGetNativeAdapters);
  ASSERT_EQ(native.size(), 1);
  EXPECT_EQ(opencl.starts, 0);
  EXPECT_EQ(backends(), (std::vector{UR_BACKEND_NATIVE_CPU, UR_BACKEND_OPENCL}));
  EXPECT_EQ(opencl.starts, 1);
  urAdapterRelease(native.front());
}

TEST_F(loader, names_a_malformed_setting_and_stays_uninitialised) {
  const mock_controls& cpu = add_mock("native_cpu");
  for (const auto& [name, value] : {std::pair{"ONEAPI_DEVICE_SELECTOR", "quantum:*"},
                                    {"UR_ENABLE_LAYERS", "tracing,magic"},
                                    {"UR_ADAPTERS_FORCE_LOAD", "\"unclosed"}}) {
    const scoped_variable setting(name, value);
    EXPECT_EQ(urLoaderInit(0, nullptr), UR_RESULT_ERROR_INVALID_VALUE);
    EXPECT_PRED2(contains, last_error(), name);
    EXPECT_EQ(urLoaderTearDown(), UR_RESULT_ERROR_UNINITIALIZED);
  }
  EXPECT_EQ(cpu.starts, 0);
}

TEST_F(loader, counts_its_users_and_can_start_again) {
  const mock_controls& cpu = add_mock("native_cpu");
  for (int round = 1; round <= 2; ++round) {
    ASSERT_EQ(urLoaderInit(0, nullptr), success);
    ASSERT_EQ(urLoaderInit(0, nullptr), success);
    EXPECT_EQ(cpu.starts, round);
    auto* const adapter = adapters().at(0);
    EXPECT_EQ(urLoaderTearDown(), success);
    EXPECT_EQ(cpu.references, 1);
    EXPECT_EQ(urLoaderTearDown(), success);
    EXPECT_EQ(cpu.references, 0);
    EXPECT_EQ(urAdapterRetain(adapter), UR_RESULT_ERROR_UNINITIALIZED);
    EXPECT_EQ(urLoaderTearDown(), UR_RESULT_ERROR_UNINITIALIZED);
  }
}

TEST_F(loader, starts_and_stops_on_many_threads_at_once) {
  const mock_controls& cpu = add_mock("native_cpu");
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      for (int round = 0; round < 200; ++round) {
        ASSERT_EQ(urLoaderInit(0, nullptr), success);
        EXPECT_EQ(backends(), std::vector{UR_BACKEND_NATIVE_CPU});
        ASSERT_EQ(urLoaderTearDown(), success);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(cpu.references, 0);
}

TEST_F(loader, dispatches_through_the_handle_beside_another_vendors_adapter) {
  const mock_controls& cuda = add_mock("cuda");
  const mock_controls& hip = add_mock("hip");
  force(mock_library("ur_foreign_adapter"));
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  // The mocks look at no handle beyond its table, so an adapter's own serves as a queue.
  const auto launch = [](ur_adapter_handle_t adapter) {
    return urFalxEnqueueKernel(reinterpret_cast<ur_queue_handle_t>(adapter), nullptr, nullptr,
                               nullptr, 0, 0, nullptr, nullptr);
  };
  const auto all = adapters();
  EXPECT_EQ(launch(all.at(1)), success);
  EXPECT_EQ(cuda.launches, 0);
  EXPECT_EQ(hip.launches, 1);
  EXPECT_EQ(launch(all.at(2)), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
  EXPECT_EQ(urPlatformGet(all.at(2), 0, nullptr, nullptr), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
  EXPECT_EQ(launch(nullptr), UR_RESULT_ERROR_INVALID_NULL_HANDLE);
}

TEST_F(loader, selects_devices_and_sub_devices) {
  add_mock("opencl", UR_BACKEND_OPENCL);
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  auto* const platform = platform_of(adapters().at(0));
  const auto roots = list_from<ur_device_handle_t>(urDeviceGet, platform, UR_DEVICE_TYPE_ALL);
  const auto selected = [&](const char* selector, ur_device_type_t type = UR_DEVICE_TYPE_ALL) {
    const scoped_variable setting("ONEAPI_DEVICE_SELECTOR", selector);
    return list_from<ur_device_handle_t>(urDeviceGetSelected, platform, type);
  };
  EXPECT_EQ(selected(""), roots);
  EXPECT_EQ(selected("opencl:gpu"), std::vector{roots[1]});
  EXPECT_EQ(selected("opencl:1", UR_DEVICE_TYPE_GPU), std::vector{roots[1]});
  EXPECT_EQ(selected("*:*;!opencl:1"), std::vector{roots[0]});
  EXPECT_TRUE(selected("cuda:*").empty());
  const auto halves = selected("opencl:0.*");
  ASSERT_EQ(halves.size(), 2U);
  EXPECT_EQ(selected("opencl:0.1"), std::vector{halves[1]});
}

} // namespace
} // namespace falx::test
