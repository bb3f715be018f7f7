// The kernels that a test program holds, for tests that compile them for absent devices.
#pragma once

#include "harness/process.hpp"
#include "jit/request.hpp"
#include "support/shared_library.hpp"

#include <algorithm>
#include <fstream>

namespace falx::test {

inline jit::entry_point& compiler() {
  static const shared_library library(prefix() / "lib/falx" / jit::library_name);
  library.keep_loaded();
  return *library.find<jit::entry_point>(jit::entry_point_name);
}

class test_kernels {
public:
  explicit test_kernels(std::string_view program) {
    std::ifstream file(prefix() / "tests/bin" / program, std::ios::binary);
    bytes_.assign(std::istreambuf_iterator<char>(file), {});
    for (const auto bytes : image::find_all(std::as_bytes(std::span(bytes_)))) {
      image::contents found = image::decode(bytes);
      (found.kind == image::kind::library ? libraries_ : all).push_back(std::move(found));
    }
  }

  /// Specialization constants and the addresses of device globals are given arbitrary bytes.
  jit::request request_for(const image::contents& kernel, jit::instruction_set isa,
                           jit::target_options options) const {
    jit::request request{.image = &kernel,
                         .facts = {.shape = {.local_size = kernel.required_local_size}},
                         .isa = isa,
                         .options = std::move(options)};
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

  std::vector<image::contents> all;

private:
  std::string bytes_;
  std::vector<image::contents> libraries_;
};

} // namespace falx::test
