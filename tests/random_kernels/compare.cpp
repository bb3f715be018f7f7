// Runs each generated kernel on each device and compares all its outputs with the host's.
#include "harness/every_device.hpp"
#include "random_kernels/harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>

namespace falx::test::random_kernels {
namespace {

std::vector<random_kernel>& all_kernels() {
  static std::vector<random_kernel> kernels;
  return kernels;
}

struct inputs {
  std::array<u32, 2 * reach> words;
  std::array<u8, 2 * reach> bytes;
  std::array<float, 2 * reach> floats;
  std::array<double, 2 * reach> doubles;
  std::array<record, 2 * reach> table;
  std::array<u32, most_items> threes;
  std::array<u32, most_items> permutation;
};

/// Each array is longer than a kernel needs, so that a write by an idle lane shows.
struct outputs {
  std::array<u64, most_items> results;
  std::array<u64, most_items> longs;
  std::array<u32, 7 * most_items> words;
  std::array<u32, 16> counters;
  std::array<u8, most_items> bytes;
  std::array<record, most_items> records;
  float total;
  std::array<float, most_items> approximate;
  std::array<u32, most_items> field;
};

using lone_array = std::array<u32, row_length * most_items>;
/// Those of `memory::sums`, `peaks` and `rows`.
using lone_arrays = std::array<lone_array*, 3>;

/// What no kernel reads before it has written it, but for the links.
struct scratch {
  std::array<u32*, 3> links;
  std::array<u32*, 2 * most_items> pointers;
  std::array<u32, most_items> tiles;
};

void fill(inputs& in, std::mt19937& source) {
  for (std::size_t index = 0; index < 2 * reach; ++index) {
    in.words[index] = source();
    in.bytes[index] = source();
    in.floats[index] = float(source() % 2000) / 7 - 140;
    in.doubles[index] = double(source()) / 3e7;
    in.table[index] = {float(source() % 100) / 3, u32(source()), u32(source())};
  }
  in.threes.fill(3);
}

memory view(const inputs& in, outputs& out, scratch& spare, u32* field, long shift,
            std::size_t count, const lone_arrays& lone) {
  for (lone_array* each : lone) std::memset(each->data(), 0, sizeof *each);
  spare.links = {field, field - shift, out.words.data()};
  return {&in.words[reach],
          &in.bytes[reach],
          &in.floats[reach],
          &in.doubles[reach],
          &in.table[reach],
          in.threes.data(),
          in.permutation.data(),
          3,
          count,
          out.results.data(),
          out.longs.data(),
          out.records.data(),
          out.words.data(),
          out.counters.data(),
          &out.total,
          out.bytes.data(),
          out.approximate.data(),
          field,
          field - shift,
          shift,
          spare.links.data(),
          spare.pointers.data(),
          spare.tiles.data(),
          lone[0]->data(),
          lone[1]->data(),
          lone[2]->data()};
}

template <class Array>
std::string difference(const char* name, const Array& got, const Array& right) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats must agree to the bit
  if (std::memcmp(&got, &right, sizeof got) == 0) return "";
  const auto* bytes = reinterpret_cast<const char*>(&got);
  const auto offset =
      std::mismatch(bytes, bytes + sizeof got, reinterpret_cast<const char*>(&right)).first - bytes;
  return std::string(name) + "[" + std::to_string(offset / sizeof got[0]) + "] ";
}

std::string differences(const outputs& got, const outputs& right, std::size_t count) {
  std::string found =
      difference("results", got.results, right.results) +
      difference("longs", got.longs, right.longs) + difference("words", got.words, right.words) +
      difference("counters", got.counters, right.counters) +
      difference("bytes", got.bytes, right.bytes) +
      difference("records", got.records, right.records) +
      difference("field", got.field, right.field) + (got.total == right.total ? "" : "total ");
  // The loosest of SYCL's limits here is 16 ULP, and the host has an error of its own.
  for (std::size_t item = 0; item < count; ++item)
    if (got.approximate[item] != right.approximate[item] &&
        !(std::fabs(got.approximate[item] - right.approximate[item]) <=
          std::fabs(right.approximate[item]) * 0x1p-23F * 20))
      return found + "approximate[" + std::to_string(item) + "]";
  return found;
}

/// A random plan for a CPU, which follows from the kernel's name and from FALX_TEST_PLANS.
std::string plan_for(const random_kernel& kernel) {
  const std::string name = std::string(kernel.name) + std::getenv("FALX_TEST_PLANS");
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937 source(seed);
  std::string plan = "lanes=" + std::to_string(std::array{1, 4, 8, 8, 8, 16, 16, 32}[source() % 8]);
  for (const char* word : {"transpose", "combine-atomics"})
    if (source() % 8 != 0) plan += std::string(" ") + word;
  for (const char* word : {"lanes-span-rows", "prefetch", "load-by-lane", "items-innermost",
                           "refill", "block=24,2", "group-band=2", "ungrouped"})
    if (source() % 3 == 0) plan += std::string(" ") + word;
  return plan;
}

FALX_DEVICE_SUITE(random_kernels);

TEST_P(random_kernels, give_the_results_of_the_host) {
  inputs& in = *shared<inputs>(1);
  outputs* const out = shared<outputs>(2);
  scratch& spare = *shared<scratch>(1);
  // A pointer that lies before one of these may well point into another.
  std::array<u32*, 7> fields{};
  for (u32*& field : fields) field = shared<u32>(most_items);
  std::array<lone_arrays, 2> lone{};
  for (lone_arrays& side : lone)
    for (lone_array*& each : side) each = shared<lone_array>();
  const bool has_own_plans = std::getenv("FALX_TEST_PLANS") != nullptr;
  std::mt19937 source(GetParam() + 1);
  fill(in, source);
  const auto sub_groups = device.get_info<sycl::info::device::sub_group_sizes>();

  std::size_t compared = 0;
  for (const random_kernel& kernel : all_kernels()) {
    if (kernel.sub_group_size != 0 && std::ranges::count(sub_groups, kernel.sub_group_size) == 0)
      continue;
    const std::size_t count = std::accumulate(kernel.global_size.begin(), kernel.global_size.end(),
                                              std::size_t{1}, std::multiplies());
    std::iota(in.permutation.data(), &in.permutation[count], 0);
    std::shuffle(in.permutation.data(), &in.permutation[count], source);
    std::memset(static_cast<void*>(out), 0, 2 * sizeof(outputs));
    u32* const field = fields[compared % fields.size()];
    const long shift = std::array{1, 130, 200}[compared % 3];
    std::fill_n(field, most_items, 0);
    run_on_host(kernel, view(in, out[0], spare, out[0].field.data(), shift, count, lone[0]));
    const std::string plan = has_own_plans ? plan_for(kernel) : "";
    if (has_own_plans) setenv("FALX_PLAN", plan.c_str(), 1);
    EXPECT_NO_THROW(kernel.on_device(queue, view(in, out[1], spare, field, shift, count, lone[1])))
        << kernel.name << ' ' << plan;
    std::copy_n(field, most_items, out[1].field.begin());
    EXPECT_EQ(differences(out[1], out[0], count) + difference("sums", *lone[1][0], *lone[0][0]) +
                  difference("peaks", *lone[1][1], *lone[0][1]) +
                  difference("rows", *lone[1][2], *lone[0][2]),
              "")
        << kernel.name << ' ' << plan;
    ++compared;
  }
  EXPECT_GT(compared, 0);
  std::printf("compared %zu of %zu kernels\n", compared, all_kernels().size());
}

} // namespace

bool add(random_kernel kernel) {
  all_kernels().push_back(std::move(kernel));
  return true;
}

} // namespace falx::test::random_kernels
