// An auditor for the dynamic linker (see rtld-audit(7)). DPC++ names its libraries by full paths
// and run paths, which no search path overrides; this swaps in those of its own folder.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#pragma GCC visibility push(default)

unsigned la_version(unsigned version) { return version < LAV_CURRENT ? version : LAV_CURRENT; }

char* la_objsearch(const char* name, uintptr_t* cookie, unsigned step) {
  (void)cookie;
  if (step != LA_SER_ORIG) return (char*)name;
  const char* slash = strrchr(name, '/');
  const char* file = slash ? slash + 1 : name;
  if (strcmp(file, "libur_loader.so.0") != 0 && strcmp(file, "libpi_unified_runtime.so") != 0)
    return strncmp(file, "libpi_", strlen("libpi_")) == 0 ? NULL : (char*)name;

  // The dynamic linker holds its lock while it uses the answer.
  static char path[PATH_MAX];
  Dl_info self;
  dladdr(path, &self);
  const int folder = strrchr(self.dli_fname, '/') - self.dli_fname;
  snprintf(path, sizeof path, "%.*s/%s", folder, self.dli_fname, file);
  return path;
}
