// The main function of every GoogleTest program. CTest knows only a program's exit status, so under
// CTest the skipped tests go into the file that FALX_TEST_SKIPS names, for list_skips.cmake to
// show.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

constexpr int skipped_status = 77;

std::string reason_of(const testing::TestResult& result) {
  std::string reason;
  for (int index = 0; index < result.total_part_count(); ++index)
    if (const testing::TestPartResult& part = result.GetTestPartResult(index); part.skipped())
      reason += part.message();
  std::ranges::replace(reason, '\n', ' ');
  return reason;
}

void record_skips(const testing::UnitTest& program, const std::string& path) {
  std::ofstream file(path);
  for (int suite = 0; suite < program.total_test_suite_count(); ++suite) {
    const testing::TestSuite& tests = *program.GetTestSuite(suite);
    for (int index = 0; index < tests.total_test_count(); ++index)
      if (const testing::TestInfo& test = *tests.GetTestInfo(index); test.result()->Skipped())
        file << "    " << tests.name() << '.' << test.name() << ": " << reason_of(*test.result())
             << '\n';
  }
}

} // namespace

int main(int count, char** arguments) {
  constexpr const char* variable = "FALX_TEST_SKIPS";
  const char* const given = std::getenv(variable);
  const std::string record = given ? given : "";
  // A test may run another test program.
  unsetenv(variable);

  testing::InitGoogleTest(&count, arguments);
  const int status = RUN_ALL_TESTS();
  if (record.empty()) return status;
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  record_skips(program, record);
  return status == 0 && program.successful_test_count() == 0 ? skipped_status : status;
}
