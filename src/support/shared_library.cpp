#include "support/shared_library.hpp"

#include "support/error.hpp"
#include "support/loaded_object.hpp"

#include <array>
#include <climits>

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

namespace falx {

shared_library::shared_library(const std::string& path)
    : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (!handle_) throw error(dlerror());
}

shared_library::~shared_library() {
  if (handle_) dlclose(handle_);
}

void shared_library::keep_loaded() const {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  dlopen(map->l_name, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

void* shared_library::address(const char* name) const { return dlsym(handle_, name); }

bool is_called_by_dynamic_loader() {
  const auto look = [](_Unwind_Context* frame, void* found) {
    static const loaded_object loader = object_holding(_r_debug.r_brk);
    if (_Unwind_GetIP(frame) - loader.start < loader.end - loader.start)
      *static_cast<bool*>(found) = true;
    return _URC_NO_REASON;
  };
  bool found = false;
  _Unwind_Backtrace(look, &found);
  return found;
}

std::string own_folder() {
  // This file is linked statically into each of Falx's binaries, so its address names the caller.
  Dl_info info{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &info, &map, RTLD_DL_LINKMAP);
  if (*static_cast<link_map*>(map)->l_name == '\0') {
    std::array<char, PATH_MAX> program{};
    if (!realpath("/proc/self/exe", program.data())) throw error("cannot resolve /proc/self/exe");
    const std::string_view path = program.data();
    return std::string(path.substr(0, path.rfind('/')));
  }
  // The origin was made absolute at load time, so a later chdir does no harm.
  std::array<char, PATH_MAX> origin{};
  dlinfo(map, RTLD_DI_ORIGIN, origin.data());
  return origin.data();
}

} // namespace falx
