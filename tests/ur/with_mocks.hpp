// A loader that sees only the mock adapters that a test installs.
#pragma once

#include "harness/process.hpp"
#include "support/shared_library.hpp"
#include "ur/mock/controls.hpp"

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <deque>

namespace falx::test {

inline constexpr ur_result_t success = UR_RESULT_SUCCESS;

inline std::filesystem::path mock_library(const std::string& name) {
  return prefix() / "tests/lib" / ("lib" + name + ".so");
}

/// The whole list from a function that takes a capacity, an array and a place for the total.
template <class Item, class Function, class... Question>
std::vector<Item> list_from(Function function, Question... question) {
  std::uint32_t count = 0;
  EXPECT_EQ(function(question..., 0, nullptr, &count), success);
  std::vector<Item> items(count);
  if (count != 0) EXPECT_EQ(function(question..., count, items.data(), nullptr), success);
  return items;
}

class with_mocks : public testing::Test {
protected:
  with_mocks() {
    for (const char* name : {"ONEAPI_DEVICE_SELECTOR", "SYCL_BE", "UR_ENABLE_LAYERS",
                             "UR_ADAPTERS_SEARCH_PATH", "UR_ADAPTERS_FORCE_LOAD"})
      variables_.emplace_back(name, std::nullopt);
  }
  ~with_mocks() override {
    while (urLoaderTearDown() == success) {
    }
    while (!variables_.empty()) variables_.pop_back();
  }

  void set(const char* name, const std::string& value) { variables_.emplace_back(name, value); }

  std::filesystem::path path_for(const std::string& name, const std::string& subfolder = ".") {
    std::filesystem::create_directories(folder.path() / subfolder);
    return folder.path() / subfolder / ("libur_adapter_" + name + ".so.0");
  }

  /// A fresh copy of the mock adapter.
  static mock_controls& install(const std::filesystem::path& path) {
    std::filesystem::copy_file(mock_library("ur_mock_adapter"), path);
    const shared_library library(path);
    library.keep_loaded();
    return *library.find<mock_controls>(mock_controls_symbol);
  }

  /// Adds a file to UR_ADAPTERS_FORCE_LOAD.
  void force(const std::string& path) { set("UR_ADAPTERS_FORCE_LOAD", forced_ += path + ','); }

  mock_controls& add_mock(const std::string& name, ur_backend_t backend = UR_BACKEND_NATIVE_CPU) {
    mock_controls& controls = install(path_for(name));
    controls.backend = backend;
    force(path_for(name));
    return controls;
  }

  /// The loader keeps a reference of its own, so these stay valid.
  static std::vector<ur_adapter_handle_t> adapters() {
    auto all = list_from<ur_adapter_handle_t>(urAdapterGet);
    for (auto* const each : all) urAdapterRelease(each);
    return all;
  }

  static ur_platform_handle_t platform_of(ur_adapter_handle_t adapter) {
    return list_from<ur_platform_handle_t>(urPlatformGet, adapter).at(0);
  }

  static std::string last_error() {
    const char* message = nullptr;
    urFalxLoaderGetLastError(&message);
    return message;
  }

  scratch_folder folder;

private:
  std::deque<scoped_variable> variables_;
  std::string forced_;
};

} // namespace falx::test
