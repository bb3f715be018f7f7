// Buffers, accessors and images.
#include "parts.hpp"

#include <mutex>

namespace {

struct counting_allocator : std::allocator<int> {
  int* allocate(std::size_t count) {
    *total += count;
    return std::allocator<int>::allocate(count);
  }
  std::size_t* total;
};

void check_views(sycl::queue& queue) {
  std::vector<int> cells(256, 1);
  std::mutex guard;
  {
    sycl::buffer<int, 2> grid(cells.data(), {4, 64},
                              {sycl::property::buffer::use_mutex(guard),
                               sycl::property::buffer::context_bound(queue.get_context())});
    CHECK(grid.get_property<sycl::property::buffer::use_mutex>().get_mutex_ptr() == &guard);
    sycl::buffer<int, 2> lower(grid, {2, 0}, {2, 64});
    CHECK(lower.is_sub_buffer() && lower.byte_size() == 128 * sizeof(int));
    sycl::accessor window(lower, sycl::range(1, 2), sycl::id(1, 3));
    queue.submit([&](sycl::handler& group) {
      group.require(window);
      group.parallel_for(window.get_range(), [=](sycl::id<2> at) { window[at] += 4; });
    });
    CHECK(grid.reinterpret<unsigned, 1>().get_host_access(sycl::read_only)[195] == 5);
    CHECK_THROWS(invalid, sycl::host_accessor(grid, sycl::range(5, 1)));
  }
  CHECK(cells[196] == 5 && cells[197] == 1);
}

void check_copies(sycl::queue& queue) {
  const int source[] = {1, 2, 3, 4};
  int final_values[4] = {};
  std::size_t allocated = 0;
  const std::shared_ptr<int> shared(new int[4], std::default_delete<int[]>());
  {
    sycl::buffer<int> first(source, source + 4);
    sycl::buffer<int, 1, counting_allocator> second(4, counting_allocator{{}, &allocated});
    second.set_final_data(final_values);
    first.set_write_back(false);
    queue.copy(sycl::accessor(first, sycl::read_only), sycl::accessor(second, sycl::no_init));
    queue.fill(sycl::accessor(second, sycl::range(1), sycl::id(1)), 9);
    queue.copy(source + 2, sycl::accessor(second, sycl::range(1)));
    queue.update_host(sycl::accessor(second));
    queue.copy(sycl::accessor(second, sycl::read_only), shared).wait();
  }
  CHECK(allocated == 4 && shared.get()[0] == 3 && shared.get()[1] == 9 && shared.get()[3] == 4);
  CHECK(std::memcmp(final_values, shared.get(), sizeof final_values) == 0);
}

void check_images() {
  float texels[2][4] = {};
  {
    sycl::unsampled_image<1> image(texels, sycl::image_format::r32g32b32a32_sfloat, 2);
    const auto access = image.get_host_access<sycl::float4>();
    access.write(1, sycl::float4(8));
    CHECK(access.read(1).z() == 8);
  }
  sycl::sampled_image<1> image(texels, sycl::image_format::r32g32b32a32_sfloat,
                               {sycl::addressing_mode::clamp_to_edge,
                                sycl::coordinate_normalization_mode::unnormalized,
                                sycl::filtering_mode::linear},
                               2);
  CHECK(image.get_host_access<sycl::float4>().read(1.0F).x() == 4);
}

} // namespace

void check_memory(sycl::queue& queue) {
  check_views(queue);
  check_copies(queue);
  check_images();
}
