// Kernel ids, bundles, kernel objects and specialization constants.
#include "compiler/externals.hpp"
#include "harness/every_device.hpp"

#include <algorithm>

namespace falx::test {
namespace {

using state = sycl::bundle_state;

constexpr sycl::specialization_id<int> addend{100};
constexpr sycl::specialization_id<int> unread{};

struct adding {
  int* at;
  void operator()(sycl::kernel_handler constants) const {
    *at = scaled(2, constants) + constants.get_specialization_constant<addend>();
  }
};

class sized;
class unrunnable;

/// These kernels belong to the program although nothing launches them.
[[maybe_unused]] void define_kernels(sycl::handler& handler) {
  handler.parallel_for<sized>(
      sycl::nd_range<2>{{2, 16}, {2, 16}},
      [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 16), sycl::reqd_sub_group_size(32)]] {});
  handler.single_task<unrunnable>([]() [[sycl::device_has(sycl::aspect::custom)]] {});
}

FALX_DEVICE_SUITE(bundles);

template <state State, class Name = adding> auto bundle_of(const sycl::queue& queue) {
  return sycl::get_kernel_bundle<Name, State>(queue.get_context(), {queue.get_device()});
}

template <class Prepare> int run_adding(sycl::queue& queue, int* result, Prepare prepare) {
  queue.submit([&](sycl::handler& handler) {
    prepare(handler);
    handler.single_task(adding{result});
  });
  queue.wait_and_throw();
  return *result;
}

TEST_P(bundles, know_each_kernel_of_the_program_once) {
  const sycl::kernel_id id = sycl::get_kernel_id<sized>();
  EXPECT_STREQ(id.get_name(), "falx::test::sized");
  EXPECT_NE(id, sycl::get_kernel_id<adding>());
  EXPECT_EQ(std::ranges::count(sycl::get_kernel_ids(), id), 1);

  const auto all = sycl::get_kernel_bundle<state::executable>(queue.get_context());
  EXPECT_TRUE(all.has_kernel<adding>(device));
  EXPECT_FALSE(all.has_kernel<unrunnable>());
  EXPECT_EQ(all.end() - all.begin(), std::ssize(all.get_kernel_ids()));
}

TEST_P(bundles, leave_out_what_the_device_cannot_run) {
  const sycl::context context = queue.get_context();
  EXPECT_FALSE(sycl::is_compatible<unrunnable>(device));
  EXPECT_FALSE((sycl::has_kernel_bundle<unrunnable, state::input>(context)));
  EXPECT_TRUE((sycl::has_kernel_bundle<adding, state::input>(context)));
  EXPECT_SYCL_ERROR((bundle_of<state::object, unrunnable>(queue)), invalid, "can run");
  EXPECT_SYCL_ERROR(sycl::get_kernel_bundle<state::input>(context, std::vector<sycl::device>{}),
                    invalid, "at least one device");
}

TEST_P(bundles, are_selected_joined_and_compared_by_their_contents) {
  const auto selected = sycl::get_kernel_bundle<state::input>(
      queue.get_context(), {device, device},
      [](const auto& image) { return image.has_kernel(sycl::get_kernel_id<adding>()); });
  EXPECT_EQ(selected, bundle_of<state::input>(queue));

  const auto other = bundle_of<state::input, sized>(queue);
  EXPECT_NE(selected, other);
  EXPECT_EQ(sycl::join(std::vector{selected, other, selected}).get_kernel_ids().size(), 2U);
  EXPECT_TRUE(sycl::join<state::input>({}).empty());

  const auto foreign = bundle_of<state::input>(sycl::queue{sycl::context{device}, device});
  EXPECT_SYCL_ERROR(sycl::join(std::vector{selected, foreign}), invalid, "different contexts");
}

TEST_P(bundles, carry_constants_through_compiling_and_linking) {
  auto input = bundle_of<state::input>(queue);
  EXPECT_TRUE(input.has_specialization_constant<shared_factor>());
  EXPECT_FALSE(input.has_specialization_constant<unread>());
  EXPECT_EQ(input.get_specialization_constant<addend>(), 100);

  input.set_specialization_constant<addend>(1);
  input.set_specialization_constant<shared_factor>(10);
  const auto linked = sycl::link(sycl::compile(input));
  input.set_specialization_constant<addend>(2);
  const auto built = sycl::build(input);

  EXPECT_EQ(
      run_adding(queue, shared<int>(), [&](auto& handler) { handler.use_kernel_bundle(linked); }),
      21);
  EXPECT_EQ(
      run_adding(queue, shared<int>(), [&](auto& handler) { handler.use_kernel_bundle(built); }),
      22);
  EXPECT_EQ(run_adding(queue, shared<int>(), [](auto&) {}), 106);
}

struct padded {
  char tag;
  long long wide;
  short list[3];
  float scale;
  bool operator==(const padded&) const = default;
};
struct mixed_values {
  char letter = 'd';
  padded record{'p', 1LL << 40, {1, 2, 3}, 0.5F};
  bool flag = true;
  long long count = -9;
  bool operator==(const mixed_values&) const = default;
};

constexpr sycl::specialization_id<char> letter_id{mixed_values{}.letter};
constexpr sycl::specialization_id<padded> record_id{mixed_values{}.record};
constexpr sycl::specialization_id<bool> flag_id{mixed_values{}.flag};
constexpr sycl::specialization_id<long long> count_id{mixed_values{}.count};

TEST_P(bundles, spec_constants_follow_each_submission) {
  const int masks[] = {0, 15, 5, 10, 0, 15};
  auto* seen = shared<mixed_values>(std::size(masks));
  std::vector<mixed_values> expected;
  for (const int mask : masks) {
    const auto turn = static_cast<short>(expected.size());
    mixed_values& want = expected.emplace_back();
    queue.submit([&](sycl::handler& handler) {
      if (mask & 1) handler.set_specialization_constant<letter_id>(want.letter = char('A' + turn));
      if (mask & 2)
        handler.set_specialization_constant<record_id>(
            want.record = {'r', -(3LL << 50) + turn, {turn, -2, 300}, 1.25F * turn});
      if (mask & 4) handler.set_specialization_constant<flag_id>(want.flag = false);
      if (mask & 8) handler.set_specialization_constant<count_id>(want.count = (5LL << 33) * turn);
      EXPECT_EQ(handler.get_specialization_constant<count_id>(), want.count);
      handler.single_task([=](sycl::kernel_handler constants) {
        seen[turn] = {constants.get_specialization_constant<letter_id>(),
                      constants.get_specialization_constant<record_id>(),
                      constants.get_specialization_constant<flag_id>(),
                      constants.get_specialization_constant<count_id>()};
      });
    });
  }
  queue.wait_and_throw();
  EXPECT_EQ(std::vector(seen, seen + std::size(masks)), expected);
}

TEST_P(bundles, exclude_a_handlers_own_constants) {
  const auto bundle = bundle_of<state::executable>(queue);
  const auto use = [&](sycl::handler& handler) { handler.use_kernel_bundle(bundle); };
  const auto set = [](sycl::handler& handler) { handler.set_specialization_constant<addend>(7); };
  EXPECT_EQ(run_adding(queue, shared<int>(), set), 13);
  EXPECT_SYCL_ERROR(run_adding(queue, shared<int>(), [&](auto& h) { use(h), set(h); }), invalid,
                    "from that bundle");
  EXPECT_SYCL_ERROR(run_adding(queue, shared<int>(), [&](auto& h) { set(h), use(h); }), invalid,
                    "in the bundle");
}

TEST_P(bundles, refuse_a_kernel_that_they_lack) {
  const auto bundle = bundle_of<state::executable, sized>(queue);
  EXPECT_SYCL_ERROR(bundle.get_kernel<adding>(), invalid, "does not hold");
  EXPECT_SYCL_ERROR(run_adding(queue, shared<int>(), [&](auto& h) { h.use_kernel_bundle(bundle); }),
                    kernel_not_supported, "does not hold");
}

TEST_P(bundles, give_kernels_that_a_handler_can_launch) {
  const sycl::kernel kernel = bundle_of<state::executable, sized>(queue).get_kernel<sized>();
  const auto launch = [&](auto space) {
    queue.submit([&](sycl::handler& handler) { handler.parallel_for(space, kernel); }).wait();
  };
  launch(sycl::nd_range<2>{{4, 16}, {2, 16}});
  EXPECT_SYCL_ERROR(launch(sycl::nd_range<2>{{16, 16}, {16, 2}}), nd_range, "reqd_work_group_size");
  EXPECT_SYCL_ERROR(launch(sycl::range<2>{4, 16}), kernel_not_supported, "another kind of launch");
}

TEST_P(bundles, describe_their_kernels) {
  namespace query = sycl::info::kernel_device_specific;
  const sycl::kernel kernel = bundle_of<state::executable, sized>(queue).get_kernel<sized>();
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::attributes>(),
            "reqd_work_group_size(2,16) reqd_sub_group_size(32)");
  EXPECT_EQ(kernel.get_info<query::compile_work_group_size>(device), sycl::range(2, 16, 1));
  EXPECT_EQ(kernel.get_info<query::work_group_size>(device), 32U);
  EXPECT_EQ(kernel.get_info<query::max_sub_group_size>(device), 32U);
  EXPECT_EQ(kernel.get_info<query::max_num_sub_groups>(device), 1U);
  EXPECT_SYCL_ERROR(kernel.get_info<sycl::info::kernel::num_args>(), invalid, "num_args");
}

} // namespace
} // namespace falx::test
