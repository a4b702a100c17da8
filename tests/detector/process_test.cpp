// How the library shares its process: threads, quotas and forks. The GPU is that of fallback_test.cpp.
#include <gmock/gmock.h>
#include <oneapi/tbb/parallel_for.h>
#include <sys/wait.h>

#include <climits>
#include <filesystem>
#include <haardetect/haardetect.hpp>
#include <map>
#include <thread>

#include "detector/platform/cpu_quota.hpp"
#include "tests/support/detections.hpp"
#include "tests/support/files.hpp"

namespace haar::test {
namespace {

// `files` lie under /sys/fs/cgroup.
int quota_of(const char* groups, const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  const auto write = [&](const std::string& name, const std::string& content) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    static_cast<void>(root.write(name, content));
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, content] : files) write("sys/fs/cgroup/" + name, content);
  return cpu_quota(root.path());
}

TEST(CpuQuota, OfVersion2) {
  EXPECT_EQ(quota_of("0::/\n", {}), INT_MAX);
  EXPECT_EQ(quota_of("0::/\n", {{"cpu.max", "max 100000\n"}}), INT_MAX);
  EXPECT_EQ(quota_of("0::/\n", {{"cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(quota_of("0::/\n", {{"cpu.max", "1000 100000\n"}}), 1);
  EXPECT_EQ(quota_of("0::/a/b:c\n", {{"a/cpu.max", "3000 1000\n"}, {"a/b:c/cpu.max", "5000 1000\n"}}), 3);
  EXPECT_EQ(quota_of("0::/a/b:c\n", {{"a/cpu.max", "max 1000\n"}, {"a/b:c/cpu.max", "5000 1000\n"}}), 5);
}

TEST(CpuQuota, OfVersion1InAContainerThatSeesOnlyItsOwnGroup) {
  const auto with = [](const char* quota) {
    return quota_of("4:cpuset:/docker/1\n3:cpu,cpuacct:/docker/1\n",
                    {{"cpu,cpuacct/cpu.cfs_quota_us", quota}, {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  };
  EXPECT_EQ(with("400000\n"), 4);
  EXPECT_EQ(with("-1\n"), INT_MAX);
}

// Each runs in a new process, which has started nothing yet, and prints its answer.
class ProcessDeathTest : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

void print_threads_after_submitting() {
  const Detector detector(stock_faces(), {Backend::cpu, 1});
  std::vector<PendingDetections> pending;
  while (pending.size() < 12) pending.push_back(detector.submit(view_of(portrait())));
  std::cerr << "threads: " << std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"))
            << ';';
  std::_Exit(pending.back().get().size() == 1 ? 0 : 1);
}

TEST_F(ProcessDeathTest, SubmittedFramesShareOneThread) {
  EXPECT_EXIT(print_threads_after_submitting(), testing::ExitedWithCode(0), "threads: 2;");
}

// The parent has another thread and a detector, and does `prepare` with that.
void print_what_a_child_keeps(void (*prepare)(const Detector&)) {
  std::thread(pause).detach();
  const Detector detector(stock_faces(), {Backend::cpu});
  const int threads = detector.threads();
  prepare(detector);
  if (fork() == 0) {
    const bool keeps_threads = detector.threads() == threads && Detector().threads() == threads;
    const std::string error = message_of<DeviceError>([] { return Detector(Cascade(), {Backend::cuda}); });
    std::cerr << (keeps_threads ? "keeps" : "loses") << " threads, " << error;
    std::_Exit(detector.submit(view_of(portrait())).get().size() == 1 ? 0 : 1);
  }
  int status = 0;
  wait(&status);
  std::_Exit(status == 0 ? 0 : 1);
}

TEST_F(ProcessDeathTest, AForkedChildLosesOnlyWhatItsParentUsed) {
  if (Detector().threads() == 1) GTEST_SKIP() << "There is one core.";
  const auto nothing = [](const Detector&) {};
  const auto scan = [](const Detector& detector) { static_cast<void>(detector.detect(view_of(portrait()))); };
  const auto own_tbb = [](const Detector&) { tbb::parallel_for(0, 100, [](int) {}); };
  const auto gpu = [](const Detector&) { static_cast<void>(Detector(Cascade(), {Backend::cuda})); };
  const testing::ExitedWithCode success(0);
  EXPECT_EXIT(print_what_a_child_keeps(nothing), success, "keeps threads, .nothing was thrown");
  EXPECT_EXIT(print_what_a_child_keeps(scan), success, "loses threads, .nothing was thrown");
  EXPECT_EXIT(print_what_a_child_keeps(own_tbb), success, "loses threads, .nothing was thrown");
  EXPECT_EXIT(print_what_a_child_keeps(gpu), success, "keeps threads, .*'spawn'");
}

}  // namespace
}  // namespace haar::test
