// A pointer that lies outside its array, as one for indices from a lower bound does, still aliases
// that array.
#include "harness/every_device.hpp"

class shifted_pointers : public falx::test::on_device {
protected:
  void expect_aliasing(int* array, long count, long lower_bound) {
    int* const shifted = array - lower_bound;
    queue
        .parallel_for(count,
                      [=, seen = seen_](sycl::id<1> i) {
                        array[i] = 1;
                        shifted[lower_bound + long(i)] = 2;
                        seen[i] = array[i];
                      })
        .wait();
    ASSERT_EQ(seen_[count - 1], 2) << count << " elements from " << lower_bound;
  }

  void expect_aliasing_among_neighbours(long count) {
    std::vector<int*> arrays(12);
    for (int*& each : arrays) each = shared<int>(count);
    for (int* const array : arrays) {
      for (const long lower_bound : {1L, 64L, 200L, 1024L, -count, -count - 1, -count - 1024})
        expect_aliasing(array, count, lower_bound);
      // A shift may lead to the very start of another allocation.
      for (int* const other : arrays)
        if (const long distance = array - other; distance <= 1024 && distance >= -count - 1024)
          expect_aliasing(array, count, distance);
    }
  }

private:
  int* seen_ = shared<int>(1 << 18);
};

INSTANTIATE_TEST_SUITE_P(on, shifted_pointers,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

TEST_P(shifted_pointers, alias_their_arrays) {
  for (const long count : {1, 64, 1024, 1 << 14}) expect_aliasing_among_neighbours(count);
}

TEST_P(shifted_pointers, alias_arrays_that_lie_close_together) {
  for (int crowd = 0; crowd < 4096; ++crowd) shared<char>();
  for (const long count : {1, 64, 1024}) expect_aliasing_among_neighbours(count);
}

TEST_P(shifted_pointers, alias_large_arrays_from_a_few_rows_away) {
  constexpr long row = 1024, count = 256 * row;
  std::vector<int*> arrays(8);
  for (int*& each : arrays) each = shared<int>(count);
  for (int* const array : arrays) expect_aliasing(array, count, 2 * row + 2);
}
