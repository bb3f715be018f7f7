// Kernel bundles in each state, and sycl::kernel.
#include "parts.hpp"

#include <algorithm>

class scaling;

namespace {

using sycl::bundle_state;

constexpr sycl::specialization_id<int> scale{1};

struct scale_by_constant {
  int* value;
  void operator()(sycl::nd_item<1>, sycl::kernel_handler constants) const {
    *value *= constants.get_specialization_constant<scale>();
  }
};

template <bundle_state State> void check_state(const sycl::context& context) {
  const sycl::kernel_id id = sycl::get_kernel_id<scaling>();
  const std::vector<sycl::device> devices = context.get_devices();
  CHECK(sycl::has_kernel_bundle<State>(context) &&
        sycl::has_kernel_bundle<scaling, State>(context));
  const auto all = sycl::get_kernel_bundle<State>(context);
  const auto one = sycl::get_kernel_bundle<State>(context, devices, {id});
  CHECK(all != one && sycl::join(std::vector{all, one}) == all);
  CHECK(!one.empty() && one.has_kernel(id) && one.has_kernel(id, devices[0]));
  CHECK(one.get_context() == context && one.get_backend() == context.get_backend());
  CHECK(one.get_devices() == devices && one.get_kernel_ids() == std::vector{id});
  CHECK(one.end() - one.begin() == 1 && one.begin()->has_kernel(id, devices[0]));
  const auto chosen = sycl::get_kernel_bundle<State>(
      context, [&](const sycl::device_image<State>& image) { return image.has_kernel(id); });
  const std::hash<sycl::kernel_bundle<State>> hash;
  CHECK(chosen == one && hash(chosen) == hash(one));
}

void check_kernel_queries(const sycl::kernel& kernel, const sycl::device& device) {
  using namespace sycl::info::kernel_device_specific;
  CHECK(kernel.get_info<sycl::info::kernel::attributes>().empty());
  CHECK_THROWS(invalid, kernel.get_info<sycl::info::kernel::num_args>());
  CHECK_THROWS(invalid, kernel.get_info<global_work_size>(device));
  const std::size_t most = kernel.get_info<work_group_size>(device);
  CHECK(most >= kernel.get_info<preferred_work_group_size_multiple>(device));
  CHECK(most <= std::size_t{kernel.get_info<max_num_sub_groups>(device)} *
                    kernel.get_info<max_sub_group_size>(device));
  CHECK(kernel.get_info<compile_work_group_size>(device).size() == 0);
  CHECK(kernel.get_info<compile_num_sub_groups>(device) == 0 &&
        kernel.get_info<compile_sub_group_size>(device) == 0);
  CHECK(kernel.get_info<private_mem_size>(device) < 1 << 20);
}

} // namespace

void check_bundles(sycl::queue& queue) {
  const sycl::context context = queue.get_context();
  const std::vector<sycl::device> devices = context.get_devices();
  const sycl::kernel_id id = sycl::get_kernel_id<scaling>();
  const std::vector<sycl::kernel_id> ids = sycl::get_kernel_ids();
  CHECK(std::count(ids.begin(), ids.end(), id) == 1 && std::strcmp(id.get_name(), "scaling") == 0);
  CHECK(sycl::is_compatible({id}, devices[0]) && sycl::is_compatible<scaling>(devices[0]));
  check_state<bundle_state::input>(context);
  check_state<bundle_state::object>(context);
  check_state<bundle_state::executable>(context);

  auto input = sycl::get_kernel_bundle<scaling, bundle_state::input>(context);
  CHECK(input.contains_specialization_constants() && input.has_specialization_constant<scale>());
  input.set_specialization_constant<scale>(5);
  const auto object = sycl::compile(input);
  const auto built = sycl::build(input);
  CHECK(object == sycl::compile(input, devices) && built.get_specialization_constant<scale>() == 5);
  for (const auto& same :
       {sycl::build(input, devices), sycl::link(object), sycl::link(object, devices),
        sycl::link(std::vector{object}), sycl::link(std::vector{object}, devices)})
    CHECK(same == built);

  int* const value = sycl::malloc_shared<int>(1, queue);
  *value = 2;
  queue.submit([&](sycl::handler& group) {
    group.use_kernel_bundle(built);
    group.parallel_for<scaling>(sycl::nd_range<1>(1, 1), scale_by_constant{value});
  });
  const sycl::kernel kernel = built.get_kernel(id);
  queue.submit([&](sycl::handler& group) {
    group.set_args(value);
    group.parallel_for(sycl::nd_range<1>(1, 1), kernel);
  });
  queue.wait();
  CHECK(*value == 50);
  sycl::free(value, queue);
  check_kernel_queries(kernel, devices[0]);
}
