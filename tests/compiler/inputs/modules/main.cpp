// Includes nothing of SYCL's.
#include <cstdio>
import launch;

int main() {
  std::printf("host %d, module %d, importer %d\n", side(), own_kernel(),
              on_device([] { return side(); }));
}
