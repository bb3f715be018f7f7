// A C program that uses the installed header and the loader, with no SYCL.

#include <ur_api.h>

#include <stdio.h>

enum { room = 16 };

int main(void) {
  ur_adapter_handle_t adapters[room];
  uint32_t count = 0;
  if (urLoaderInit(0, NULL) || urAdapterGet(room, adapters, &count)) return 1;
  for (uint32_t index = 0; index < count; ++index) {
    ur_backend_t backend = UR_BACKEND_UNKNOWN;
    if (urAdapterGetInfo(adapters[index], UR_ADAPTER_INFO_BACKEND, sizeof backend, &backend, NULL))
      return 1;
    printf("back end %d\n", (int)backend);
    urAdapterRelease(adapters[index]);
  }
  return urLoaderTearDown() != UR_RESULT_SUCCESS;
}
