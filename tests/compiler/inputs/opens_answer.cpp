// Knows nothing of SYCL. Loads and unloads a library with kernels twice, and exits with its answer.
#include <dlfcn.h>

int main(int, char** arguments) {
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen(arguments[1], RTLD_NOW);
    if (!library) return 1;
    sum += reinterpret_cast<int (*)()>(dlsym(library, "answer"))();
    dlclose(library);
  }
  return sum / 2;
}
