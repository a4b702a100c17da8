// Running out of host memory is an error, never a partial result, and the next call works.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <haardetect/haardetect.hpp>
#include <iostream>
#include <new>
#include <optional>
#include <pugixml.hpp>

#include "tests/support/detections.hpp"
#include "tests/support/files.hpp"
#include "tests/support/limits.hpp"
#include "tests/support/random_cascade.hpp"

namespace {

// The allocation that takes this from 0 to -1 fails.
std::atomic<std::int64_t>& allocations_left() {
  static std::atomic<std::int64_t> count = -1;
  return count;
}

void* allocate_or_null(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
  void* memory = nullptr;
  const bool fails = allocations_left()-- == 0;
  return fails || posix_memalign(&memory, std::max(alignment, sizeof memory), bytes) != 0 ? nullptr : memory;
}

}  // namespace

// The standard library's operator delete frees these, and its other forms of new call them.
// NOLINTBEGIN(misc-new-delete-overloads)
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* memory = allocate_or_null(bytes, static_cast<std::size_t>(alignment));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* operator new(std::size_t bytes) {
  return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}
// NOLINTEND(misc-new-delete-overloads)

namespace haar::test {
namespace {

// Fails the call's first allocation, then its second, and so on, until it needs no more than that.
template <class Call>
void expect_error_or_whole_result(Call call) {
  const auto expected = call();
  int failures = 0;
  for (int allowed = 0;; ++allowed) {
    allocations_left() = allowed;
    try {
      const auto result = call();
      const bool was_untouched = allocations_left().exchange(-1) >= 0;
      ASSERT_EQ(result, expected) << "with a failure of allocation " << allowed;
      if (was_untouched) break;
    } catch (const std::bad_alloc&) {
      ++failures;
    }
  }
  EXPECT_GT(failures, 0);
}

const ImageView& face() {
  static const ImageView view{portrait().plane().row(50) + 90, 130, 130, Channels::grey, portrait().width};
  return view;
}

constexpr Options kQuick{.scale_factor = 1.4, .min_neighbors = 1};

TEST(MemoryFault, InLoading) {
  pugi::set_memory_management_functions([](std::size_t bytes) { return allocate_or_null(bytes); }, std::free);
  const std::string file = data_file("two_stages_old.xml");
  expect_error_or_whole_result([&] { return Cascade::load(file).stage_count(); });
}

TEST(MemoryFault, InANewDetector) {
  for (const char* name : {"frontalface_alt2", "lbp_frontalface"}) {
    expect_error_or_whole_result(
        [&] { return Detector(Cascade::builtin(name), {Backend::cpu, 1}).detect(face(), kQuick); });
  }
}

TEST(MemoryFault, InADetectorThatIsThenUsedAgain) {
  for (const int threads : {1, 0}) {
    const Detector detector(stock_faces(), {Backend::cpu, threads});
    ASSERT_EQ(detector.detect(face(), kQuick).size(), 1);
    const std::vector batch{face(), view_of(portrait())};
    expect_error_or_whole_result([&] { return detector.detect(face(), kQuick); });
    expect_error_or_whole_result([&] { return detector.submit(face(), kQuick).get(); });
    expect_error_or_whole_result([&] { return detector.detect_batch(batch, kQuick); });
  }
}

TEST(MemoryFault, InASearch) {
  const Search search({.cascades = {stock_faces()}, .angles = {0, 10}}, {Backend::cpu, 1});
  expect_error_or_whole_result([&] { return search.find(face(), kQuick); });
}

// Exits with 0 if the large image ran out of memory and the small one then gave the usual answer.
void run_out_of_memory_and_recover() {
  const Detector detector(Cascade::from_memory(random_cascade_xml({.stages = 1, .lbp = true}, 1)),
                          {Backend::cpu});
  const GreyImage large = noise_image(6000, 4000, 1);
  const std::vector<Detection> expected = detector.detect(view_of(portrait()));
  cap_memory_growth(30);
  std::cerr << message_of<std::bad_alloc>([&] { return detector.detect(view_of(large)); });
  std::_Exit(detector.detect(view_of(portrait())) == expected ? 0 : 1);
}

// The same where there is no room even to start the threads.
void fail_to_start_and_recover(std::size_t megabytes) {
  const ImageView image = view_of(portrait());
  std::optional<Detector> detector;
  const auto detect = [&] {
    return (detector ? *detector : detector.emplace(stock_faces(), Settings{Backend::cpu})).detect(image);
  };
  cap_cpu_time(10);
  cap_memory_growth(megabytes);
  std::cerr << message_of<std::exception>(detect);
  cap_memory_growth(10'000);
  std::_Exit(detect().size() == 1 ? 0 : 1);
}

TEST(MemoryFaultDeathTest, UnderARealCap) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, as a mere fork would lose its threads.
  EXPECT_EXIT(run_out_of_memory_and_recover(), testing::ExitedWithCode(0), "bad_alloc");
  for (const int megabytes : {0, 1, 2, 3}) {
    EXPECT_EXIT(fail_to_start_and_recover(megabytes), testing::ExitedWithCode(0), "") << megabytes;
  }
}

}  // namespace
}  // namespace haar::test
