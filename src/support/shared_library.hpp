#pragma once

#include <string>
#include <utility>

namespace falx {

/// A library opened with dlopen, with its symbols kept out of the global scope.
class shared_library {
public:
  /// Throws error, with the dynamic linker's reason.
  explicit shared_library(const std::string& path);
  shared_library(shared_library&& other) noexcept
      : handle_(std::exchange(other.handle_, nullptr)) {}
  shared_library& operator=(shared_library other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~shared_library();

  /// Null if the library has no such symbol.
  template <class T> T* find(const char* name) const { return reinterpret_cast<T*>(address(name)); }

  /// Leaves the library loaded until the process ends.
  void keep_loaded() const;

private:
  void* address(const char* name) const;

  void* handle_;
};

/// The folder of the program or shared library that calls this.
std::string own_folder();

/// Whether this thread is in a library's constructor or destructor. It may then hold the lock that
/// dlopen and dlsym take, and must not wait for a thread that calls those.
bool is_called_by_dynamic_loader();

} // namespace falx
