// Feeds each parser mutations of valid input. It must accept one, or refuse it with its own error.
// --gtest_shuffle --gtest_repeat=N goes on with other seeds.
#include "image/image.hpp"
#include "selection/device_list.hpp"
#include "selection/device_selector.hpp"
#include "support/config_file.hpp"
#include "support/error.hpp"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <random>

namespace {

using namespace falx;

std::span<const std::byte> bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

class fuzzing : public testing::Test {
protected:
  std::string mutate(std::string text) {
    for (std::size_t edits = 1 + below(3); edits > 0 && !text.empty(); --edits) {
      const std::size_t at = below(text.size());
      const std::size_t length = 1 + below(8);
      switch (below(7)) {
      case 0: text[at] = static_cast<char>(below(256)); break;
      case 1: text[at] = text[below(text.size())]; break;
      case 2: text.erase(at, length); break;
      case 3: text.insert(at, text.substr(below(text.size()), length)); break;
      case 4: text.replace(at, length, length, below(2) != 0 ? '\xff' : '\0'); break;
      case 5: text.insert(at, 1 + below(30), text[at]); break;
      default: text.resize(at);
      }
    }
    return text;
  }

  /// Both outcomes must occur, or the mutations do not reach far enough.
  template <class Parse> void fuzz(const std::string& valid, int rounds, const Parse& parse) {
    parse(valid);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
      const std::string input = mutate(valid);
      try {
        parse(input);
      } catch (const error&) {
        ++refused;
      } catch (const std::exception& other) {
        FAIL() << other.what() << " for " << testing::PrintToString(input);
      }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, rounds);
  }

private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::mt19937 random_{GTEST_FLAG_GET(shuffle)
                           ? static_cast<unsigned>(testing::UnitTest::GetInstance()->random_seed())
                           : 1U};
};

TEST_F(fuzzing, images) {
  image::contents kernel;
  kernel.name = kernel.display_name = "kernel";
  kernel.dimensions = 2;
  kernel.closure_size = 32;
  kernel.fields = {{image::field_kind::pointer, 0, 8, 0},
                   {image::field_kind::buffer_slot, 16, 16, 1}};
  kernel.captures = {{0, 8}, {8, 24}};
  kernel.symbols = {{image::symbol_kind::specialization_id, "constant", 4}};
  kernel.exports = {"function"};
  kernel.bitcode = bytes_of("code");
  const std::vector<std::byte> encoded = image::encode(kernel);
  const std::string valid(reinterpret_cast<const char*>(encoded.data()), encoded.size());

  for (int round = 0; round < 2000; ++round)
    if (const std::string input = mutate(valid); input != valid)
      ASSERT_THROW(image::decode(bytes_of(input)), error);

  // With its checksum made right again, a mutation reaches the records.
  constexpr std::size_t checksum_at = 8;
  fuzz(valid.substr(checksum_at + sizeof(image::digest)), 30'000, [&](const std::string& records) {
    XXH128_canonical_t checksum;
    XXH128_canonicalFromHash(&checksum, XXH3_128bits(records.data(), records.size()));
    const std::string whole =
        valid.substr(0, checksum_at)
            .append(reinterpret_cast<const char*>(&checksum), sizeof checksum) +
        records;
    const image::contents found = image::decode(bytes_of(whole));
    for (const image::field& each : found.fields)
      EXPECT_LE(std::uint64_t{each.offset} + each.size, found.closure_size);
    for (const image::capture& each : found.captures)
      EXPECT_LE(std::uint64_t{each.offset} + each.size, found.closure_size);
  });
}

TEST_F(fuzzing, device_selectors) {
  fuzz("cuda:0,gpu; level_zero:1.2.* ;*:cpu;!opencl:*", 10'000, [](const std::string& text) {
    const selection::device_selector selector(text);
    if (selector.selects({selection::backend::cuda, selection::device_type::gpu, 0}))
      EXPECT_TRUE(selector.may_select(selection::backend::cuda)) << text;
  });
}

TEST_F(fuzzing, device_lists) {
  const selection::device_facts card{selection::backend::cuda,
                                     selection::device_type::gpu,
                                     0x10de,
                                     "NVIDIA H100",
                                     "13.0",
                                     "CUDA",
                                     "13"};
  fuzz("BackendName:cuda,DeviceName:{{.*H(1|2)0{2}.*}}|DeviceType:gpu,DeviceVendorId:0x10de", 5000,
       [&](const std::string& text) {
         const selection::device_list list("SYCL_DEVICE_ALLOWLIST", text);
         if (list.matches(card)) EXPECT_TRUE(list.may_match(card.backend)) << text;
       });
}

TEST_F(fuzzing, configuration_files) {
  fuzz("# devices\r\nexport ONEAPI_DEVICE_SELECTOR=\"cuda:*\"\n\nFALX_LOG = 'jit'\n", 10'000,
       [](const std::string& text) {
         for (const auto& [name, value] : settings::parse_config(text, "file"))
           EXPECT_FALSE(name.empty()) << text;
       });
}

} // namespace
