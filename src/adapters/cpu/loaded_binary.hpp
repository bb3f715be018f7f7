#pragma once

#include "support/shared_library.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace falx::cpu {

/// A profiler reads symbols after the process has ended, so under one the code needs a file that
/// lasts. Only the first call reads the environment, which a compile thread cannot do safely.
const std::optional<std::string>& lasting_folder();

/// A shared object that was loaded from its bytes.
class loaded_binary {
public:
  /// `label` is what debuggers and profilers call it.
  loaded_binary(std::span<const std::uint8_t> binary, const std::string& label);

  template <class T> T* find(const char* name) const { return library_->find<T>(name); }

private:
  class descriptor {
  public:
    explicit descriptor(int opened) : number(opened) {}
    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor() { close(); }
    void close();

    int number;
  };

  void load_from_folder(std::span<const std::uint8_t> binary, const std::string& folder);
  void load_from_memory(std::span<const std::uint8_t> binary, const std::string& label);

  descriptor file_{-1};
  std::optional<shared_library> library_;
};

} // namespace falx::cpu
