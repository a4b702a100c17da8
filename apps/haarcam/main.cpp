// haarcam: finds and follows faces in a camera's picture, a video or a stream.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <filesystem>
#include <format>
#include <mutex>
#include <opencv2/core/utility.hpp>
#include <optional>
#include <thread>

#include "apps/common/console.hpp"
#include "apps/common/input_files.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/haarcam/command.hpp"
#include "apps/haarcam/follower.hpp"
#include "apps/haarcam/reports.hpp"
#include "apps/haarcam/viewer.hpp"
#include "apps/haarcam/window.hpp"
#include "apps/images/codecs.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// More files than this gain nothing from being read at once, and each holds frames and a decoder.
constexpr int kMostFilesAtOnce = 16;

// Before any work, so that none is wasted.
void check_output(const CameraCommand& command, const std::string& path, bool (*is_ours)(const fs::path&)) {
  if (path.empty()) return;
  InputFiles inputs;
  for (const Source& source : command.sources) inputs.add(source.path);
  inputs.refuse(path);
  check_replaceable(path, command.force, is_ours);
  const DraftFile trial(path);
}

bool may_use_gpu(const Settings& settings) {
  const char* variable = std::getenv("HAARDETECT_BACKEND");
  return settings.backend ? *settings.backend != Backend::cpu
                          : !variable || variable != to_string(Backend::cpu);
}

class CameraRun {
 public:
  explicit CameraRun(const CameraCommand& command)
      : command_(&command),
        gpu_(may_use_gpu(command.search.settings) ? start_nvdec() : nullptr),
        search_(make_search(command.search)),
        summaries_(command.sources.size()) {
    for (std::set<std::string> taken; const Source& source : command.sources) {
      std::optional<Crops>& crops = crops_.emplace_back();
      if (!command.crops.empty())
        crops.emplace(command.crops, source, command.search.cascades, command.force, taken);
    }
    // A source that is not a file may never end, and so cannot wait for its turn.
    const auto files = command.live ? 0 : std::ranges::count_if(command.sources, &Source::is_stored);
    at_once_ =
        static_cast<int>(std::ssize(command.sources) - std::max<std::ptrdiff_t>(0, files - kMostFilesAtOnce));
  }

  int run() {
    std::optional<Uninterrupted> until_files_are_whole;
    if (!(command_->output + command_->summary + command_->crops).empty() || command_->stats) {
      until_files_are_whole.emplace();
    }
    const Stopwatch running;
    const std::clock_t processor_before = std::clock();
    {
      std::vector<std::jthread> others;
      for (int i = 1; i < at_once_; ++i) others.emplace_back([this] { take_sources(); });
      take_sources();
    }
    if (frames_ == 0) return status_;
    attempt([&] { save_summary(); });
    if (command_->stats) {
      const double processor = static_cast<double>(std::clock() - processor_before) / CLOCKS_PER_SEC;
      const auto frames = static_cast<double>(frames_);
      tell(std::format("in all: {:.1f} frames a second, {:.2f} ms of processor time a frame",
                       frames / running.seconds(), 1000 * processor / frames));
    }
    return status_;
  }

 private:
  void take_sources() {
    for (std::size_t i = next_source_++; i < command_->sources.size() && !interrupted(); i = next_source_++) {
      attempt([&] { follow(i); });
    }
  }

  void follow(std::size_t index) {
    const Source& source = command_->sources[index];
    Follower follower(*command_, source, search_, {std::max(1, search_.threads() / at_once_), gpu_},
                      std::move(crops_[index]));
    const bool went_well = attempt([&] { play(follower); });
    frames_ += follower.frames();
    summaries_[index] = summary_lines(source, follower.tracks());
    const bool is_whole = attempt([&] { follower.finish(); });

    const std::string name = command_->sources.size() > 1 ? source.name + ": " : "";
    if (went_well && is_whole) {
      tell(std::format("{}frames {}, faces {}, backend {}", name, follower.frames(), follower.tracks().size(),
                       to_string(follower.backend())));
    }
    if (command_->stats && follower.frames() > 0) tell(name + follower.stats());
  }

  void play(Follower& follower) const {
    if (!command_->no_window) {
      if (has_display()) {
        show(follower);
        return;
      }
      tell("there is no display; going on without a window");
    }
    while (!follower.is_done()) {
      if (std::optional<Frame> frame = follower.take()) follower.process(*frame, false);
    }
  }

  void save_summary() const {
    if (command_->summary.empty()) return;
    check_replaceable(command_->summary, command_->force, is_our_summary);
    write_summary(command_->summary, summaries_);
  }

  // A failure sets the status and ends no other work. A cause that strikes again, as a full disk, is told
  // once.
  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      const std::scoped_lock lock(failures_mutex_);
      if (told_.insert(cause_of(error)).second) tell(cause_of(error));
      status_ = kExitFailure;
      return false;
    }
  }

  const CameraCommand* command_;
  Nvdec gpu_;  // It must start before the search does.
  Search search_;
  int at_once_ = 1;
  std::vector<std::optional<Crops>> crops_;  // By source, as are the summaries.
  std::vector<std::string> summaries_;
  std::atomic<std::size_t> next_source_ = 0;
  std::atomic<std::int64_t> frames_ = 0;
  std::mutex failures_mutex_;
  std::set<std::string> told_;
  int status_ = 0;
};

int run(const CameraCommand& command) {
  start_ffmpeg();
  prepare_codecs(1);
  cv::setNumThreads(0);  // Its few copies and flips are not worth a pool of threads beside the detector's.
  if (!command.output.empty() && !command.summary.empty() &&
      resolved(command.output) == resolved(command.summary)) {
    throw WriteFailure(command.summary, "-o names it too");
  }
  check_output(command, command.output, is_our_recording);
  check_output(command, command.summary, is_our_summary);
  return CameraRun(command).run();
}

}  // namespace
}  // namespace haar::apps

int main(int argc, char** argv) {
  haar::apps::run_program([&] {
    const auto command = haar::apps::parse_camera_command(argc, argv);
    return command ? haar::apps::run(*command) : 0;
  });
}
