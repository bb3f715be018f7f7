// Tests the device's macro, and knows nothing of SYCL.
export module sides;

export inline int side() {
#ifdef __SYCL_DEVICE_ONLY__
  return 2;
#else
  return 1;
#endif
}
