#include "harness/process.hpp"
#include "refusal.hpp"
#include "support/files.hpp"

#include <pwd.h>
#include <unistd.h>

namespace falx::test {
namespace {

TEST(home_folder, is_expanded_where_a_shell_would) {
  const scoped_variable home("HOME", "/home/a b");
  EXPECT_EQ(expand_home("~"), "/home/a b");
  EXPECT_EQ(expand_home("~/x/~"), "/home/a b/x/~");
  EXPECT_EQ(expand_home("$HOME"), "/home/a b");
  EXPECT_EQ(expand_home("/scratch$HOME/x"), "/scratch/home/a b/x");
  EXPECT_EQ(expand_home("${HOME}_2"), "/home/a b_2");
  for (const char* literal : {"", "./~", "~no such user/x", "$HOMEWORK/x", "${HOME", "a$"})
    EXPECT_EQ(expand_home(literal), literal);
}

TEST(home_folder, comes_from_the_list_of_users_for_a_name_or_without_the_variable) {
  const passwd* const user = getpwuid(geteuid());
  if (!user) GTEST_SKIP() << "this user has no name";
  const std::string name = user->pw_name, folder = user->pw_dir;
  const scoped_variable home("HOME", std::nullopt);
  EXPECT_EQ(expand_home("~/x"), folder + "/x");
  EXPECT_EQ(expand_home("~" + name + "/x"), folder + "/x");
}

TEST(written_file, that_does_not_fit_gives_an_error_or_a_warning) {
  const scratch_folder folder;
  const std::string full = folder.path() / "full";
  std::filesystem::create_symlink("/dev/full", full);
  for (const std::size_t size : {1, 1 << 20}) {
    testing::internal::CaptureStderr();
    EXPECT_FALSE(write_or_warn("FALX_DUMP", full, std::string(size, 'x')));
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              "falx: warning: FALX_DUMP: cannot write " + full + ": No space left on device\n");
  }
  EXPECT_THROW(write_file(folder.path() / "absent/file", "x"), error);
  EXPECT_TRUE(write_or_warn("FALX_DUMP", folder.path() / "file", "text"));
  EXPECT_EQ(std::filesystem::file_size(folder.path() / "file"), 4);
}

} // namespace
} // namespace falx::test
