// The folder of compiled kernels, under the faults of disks, processes and users.
#include "cache/entry.hpp"
#include "cache/store.hpp"
#include "harness/process.hpp"
#include "support/error.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include <sys/resource.h>
#include <sys/wait.h>

namespace falx::test {
namespace {

namespace fs = std::filesystem;
using bytes = std::vector<std::byte>;

constexpr std::uint64_t roomy = 64 << 20;

cache::key key_of(int number) { return cache::key_builder().add(number).finish(); }
bytes payload_of(int number, std::size_t size = 100) { return bytes(size, std::byte(number)); }

/// The child's exit status is 0 if `work` returns true.
template <class Work> pid_t in_child(const Work& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  return child;
}

bool succeeds(pid_t child) {
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

class cache_store : public testing::Test {
protected:
  fs::path entry(int number) const { return folder / (cache::to_hex(key_of(number)) + ".kernel"); }

  std::uint64_t bytes_of_entries() const {
    std::uint64_t total = 0;
    for (const auto& each : fs::directory_iterator(folder))
      if (cache::is_entry_name(each.path().filename().string())) total += each.file_size();
    return total;
  }

  scratch_folder scratch;
  fs::path folder = scratch.path() / "new" / "k e rnels";
  cache::store store{folder, roomy};
};

TEST_F(cache_store, keeps_entries_private) {
  EXPECT_FALSE(store.load(key_of(1)));
  store.save(key_of(1), payload_of(1));
  EXPECT_EQ(cache::store(folder, roomy).load(key_of(1)), payload_of(1));
  for (const fs::path& path : {folder, entry(1)})
    EXPECT_EQ(fs::status(path).permissions() & ~fs::perms::owner_all, fs::perms::none) << path;
}

TEST_F(cache_store, refuses_a_folder_that_others_can_write_to) {
  store.save(key_of(1), payload_of(1));
  for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(folder, fs::perms::owner_all | others);
    testing::internal::CaptureStderr();
    EXPECT_FALSE(cache::store(folder, roomy).load(key_of(1)));
    EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "other users can write"));
  }
}

TEST_F(cache_store, ignores_a_damaged_entry_and_replaces_it) {
  store.save(key_of(1), payload_of(1));
  std::ifstream saved(entry(1));
  const std::string good(std::istreambuf_iterator<char>(saved), {});
  std::minstd_rand random(good.size());
  std::vector<std::string> damaged{good + '\0'};
  for (std::size_t at = 0; at < good.size(); ++at) {
    damaged.push_back(good.substr(0, at));
    damaged.emplace_back(good)[at] ^= static_cast<char>(1 << random() % 8);
    for (char& each : std::span(damaged.emplace_back(good + good)).subspan(at))
      each = static_cast<char>(random());
  }
  for (const std::string& contents : damaged) {
    std::ofstream(entry(1)) << contents;
    ASSERT_FALSE(store.load(key_of(1)));
  }
  store.save(key_of(1), payload_of(1));
  EXPECT_EQ(store.load(key_of(1)), payload_of(1));
}

TEST_F(cache_store, takes_nothing_else_for_an_entry) {
  store.save(key_of(1), payload_of(1));
  fs::copy_file(entry(1), entry(2));
  fs::create_directory(entry(3));
  ASSERT_EQ(mkfifo(entry(4).c_str(), 0600), 0);
  for (const int number : {2, 3, 4}) EXPECT_FALSE(store.load(key_of(number))) << number;
}

TEST_F(cache_store, survives_a_writer_that_is_killed) {
  constexpr std::size_t size = 1 << 20;
  store.save(key_of(1), payload_of(1, size));
  for (int round = 0; round < 20; ++round) {
    const pid_t writer = in_child([&] {
      const cache::file_lock held = store.reserve(key_of(1));
      for (const bytes payload = payload_of(1, size);;) store.save(key_of(1), payload);
      return true;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(2000 + 300 * round));
    kill(writer, SIGKILL);
    ASSERT_FALSE(succeeds(writer));
    const cache::file_lock free_again = store.reserve(key_of(1));
    ASSERT_TRUE(store.load(key_of(1)) == payload_of(1, size));
  }
  cache::store(folder, 2 * size).save(key_of(2), payload_of(2));
  EXPECT_LE(bytes_of_entries(), 2 * size) << "half-written files count, and are evicted";
}

// A limit on file sizes makes a write stop short and then fail, as a full disk does.
TEST_F(cache_store, a_full_disk_costs_only_the_new_entry) {
  store.save(key_of(1), payload_of(1));
  const std::uint64_t before = bytes_of_entries();
  EXPECT_TRUE(succeeds(in_child([&] {
    const rlimit room{1000, 1000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &room) != 0)
      return false;
    store.save(key_of(2), payload_of(2, 5000));
    return !store.load(key_of(2)) && store.load(key_of(1)) == payload_of(1);
  })));
  EXPECT_EQ(bytes_of_entries(), before);
}

TEST_F(cache_store, evicts_what_was_used_longest_ago) {
  constexpr std::size_t size = 1000;
  constexpr std::uint64_t limit = 10 * (size + cache::entry_overhead);
  const cache::store small(folder, limit);
  std::ofstream(folder / "notes.txt") << std::string(2 * limit, 'x');
  for (int number = 0; number < 30; ++number) {
    small.save(key_of(number), payload_of(number, size));
    fs::last_write_time(entry(number),
                        fs::file_time_type::clock::now() - std::chrono::hours(100 - number));
    ASSERT_TRUE(small.load(key_of(0))) << "it is in use";
    ASSERT_LE(bytes_of_entries(), limit);
    if (number == 15) std::ofstream(folder / "falx-ledger") << "damaged, and long enough to read";
  }
  EXPECT_FALSE(small.load(key_of(1)));
  EXPECT_TRUE(small.load(key_of(29)));
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
  small.save(key_of(99), payload_of(99, limit));
  EXPECT_TRUE(small.load(key_of(29))) << "an entry that cannot fit evicts nothing";
}

TEST_F(cache_store, many_processes_make_each_entry_once) {
  constexpr int entries = 8;
  std::vector<pid_t> children(32);
  for (pid_t& child : children)
    child = in_child([&] {
      for (int number = 0; number < entries; ++number) {
        const cache::file_lock held = store.reserve(key_of(number));
        if (store.load(key_of(number)) == payload_of(number)) continue;
        std::ofstream(scratch.path() / "made", std::ios::app) << '.';
        store.save(key_of(number), payload_of(number));
      }
      return true;
    });
  for (const pid_t child : children) EXPECT_TRUE(succeeds(child));
  EXPECT_EQ(fs::file_size(scratch.path() / "made"), entries);
}

TEST_F(cache_store, settings_choose_the_folder) {
  const auto uses = [&](const char* name) {
    return cache::store::from_settings().enabled() && fs::is_directory(scratch.path() / name);
  };
  const scoped_variable no_folder("FALX_CACHE_DIR", std::nullopt);
  const scoped_variable relative_base("XDG_CACHE_HOME", "ignored");
  const scoped_variable home("HOME", scratch.path());
  EXPECT_TRUE(uses(".cache/falx"));
  const scoped_variable base("XDG_CACHE_HOME", scratch.path() / "xdg");
  EXPECT_TRUE(uses("xdg/falx"));
  const scoped_variable chosen("FALX_CACHE_DIR", " ~/mine ");
  EXPECT_TRUE(uses("mine"));
  const scoped_variable bad_limit("FALX_CACHE_MAX_MB", "lots");
  EXPECT_THROW(cache::store::from_settings(), setting_error);
  const scoped_variable off("FALX_CACHE", "Off");
  EXPECT_FALSE(cache::store::from_settings().enabled());
}

TEST(cache_key, tells_where_its_parts_end) {
  EXPECT_NE(cache::key_builder().add_text("ab").add_text("c").finish(),
            cache::key_builder().add_text("a").add_text("bc").finish());
}

} // namespace
} // namespace falx::test
