#include "harness/every_device.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

namespace {

/// What a kernel over `count` work-items prints through its stream.
template <class Body> std::string output_of(sycl::queue& queue, std::size_t count, Body body) {
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler& group) {
    const sycl::stream out(1 << 16, 256, group);
    group.parallel_for(sycl::range(count), [=](sycl::item<1> item) { body(out, item); });
  });
  queue.wait();
  return testing::internal::GetCapturedStdout();
}

FALX_DEVICE_SUITE(printing);

TEST_P(printing, a_stream_takes_each_kind_of_operand) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  const auto body = [](const sycl::stream& out, sycl::item<1> item) {
    out << "100% %s" << '|' << -3 << '|' << ~0ULL << '|' << sycl::half(0.5F) << sycl::endl;
    out << sycl::int3(1, 2, 3).swizzle<2, 0>() << '|' << sycl::range(4, 5) << '|' << item
        << reinterpret_cast<int*>(0xabc);
  };
  EXPECT_EQ(output_of(queue, 1, body), "100% %s|-3|18446744073709551615|0.5\n"
                                       "3, 1|{4, 5}|item(id: {0}, range: {1})0xabc");
}

TEST_P(printing, manipulators_last_for_their_statement) {
  const auto body = [](const sycl::stream& out, sycl::item<1>) {
    out << sycl::showbase << sycl::hex << 255 << sycl::endl << short(-1) << sycl::endl;
    out << 255 << sycl::setw(6) << sycl::setprecision(2) << sycl::fixed << 1.0F / 3 << sycl::endl;
    out << 1.0F / 3 << sycl::oct << 8;
  };
  EXPECT_EQ(output_of(queue, 1, body), "0xff\n0xffff\n255  0.33\n0.333333010");
}

TEST_P(printing, lines_of_different_work_items_do_not_mix) {
  std::istringstream text(output_of(queue, 300, [](const sycl::stream& out, std::size_t i) {
    out << i << " and ";
    out << i << (i % 2 == 0 ? "\n" : "");
    if (i % 2 != 0) out << sycl::endl;
  }));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  std::vector<std::string> expected(300);
  for (int i = 0; i < 300; ++i) expected[i] = std::to_string(i) + " and " + std::to_string(i);
  std::ranges::sort(lines);
  std::ranges::sort(expected);
  EXPECT_EQ(lines, expected);
}

TEST_P(printing, the_c_library_prints_from_a_kernel) {
  const auto body = [](const sycl::stream&, std::size_t i) {
    std::printf("[%-4d|%05.1f|%#llx|%c|%.*s|%e]\n", int(i) - 7, 2.25F, 255ULL, 'x', 2, "abc", 1e10);
    // The compiler turns these two into puts and putchar.
    std::printf("plain\n");
    std::printf("!");
  };
  EXPECT_EQ(output_of(queue, 1, body), "[-7  |002.2|0xff|x|ab|1.000000e+10]\nplain\n!");
}

TEST_P(printing, the_printf_extension_promotes_its_arguments) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  const auto body = [](const sycl::stream&, sycl::id<1> i) {
    sycl::ext::oneapi::experimental::printf("%s %zu %.2f", "at", i, sycl::half(1.5F));
    sycl::ext::oneapi::experimental::printf(" 5%%");
  };
  EXPECT_EQ(output_of(queue, 1, body), "at 0 1.50 5%");
}

} // namespace
