// haardetect: finds faces in photos.

#include <algorithm>
#include <optional>

#include "apps/common/console.hpp"
#include "apps/common/finder.hpp"
#include "apps/common/records.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/haardetect/command.hpp"
#include "apps/haardetect/in_order.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/picture_writer.hpp"
#include "apps/haardetect/pixel_budget.hpp"
#include "apps/haardetect/progress.hpp"
#include "apps/images/image_file.hpp"
#include "apps/images/libvips.hpp"

namespace haar::apps {
namespace {

constexpr int kExitNoFace = 1;

struct Timings {
  double decoding = 0;
  double detecting = 0;
  double writing = 0;
};

struct Outcome {
  PhotoRecord record;
  Timings timings = {};
};

class PhotoRun {
 public:
  explicit PhotoRun(const PhotoCommand& command)
      : command_(command),
        style_{command.format, command.center, !is_single_file(command)},
        finder_(command.search),
        inputs_(gather_inputs(command)),
        writer_(command, inputs_),
        progress_(inputs_.size(), !command.quiet) {}

  int run() {
    start_libvips(std::max<int>(1, finder_.threads() / std::max<std::size_t>(1, inputs_.size())));
    print(header_line(style_.format, command_.search));
    work_in_order(inputs_.size(), finder_.threads(), [this](std::size_t index) -> Report {
      return [this, outcome = process(index)] {
        if (outcome) report(*outcome);
        progress_.advance();
      };
    });
    progress_.hide();
    if (command_.stats) tell_stats();
    if (failures_ > 0) return kExitFailure;
    return command_.quiet && faces_ == 0 ? kExitNoFace : 0;
  }

 private:
  // Runs on many threads. Gives nothing for a file that is passed over.
  std::optional<Outcome> process(std::size_t index) {
    const Input& input = inputs_[index];
    Outcome outcome = {{.file = input.path, .error = input.error}};
    try {
      if (input.error.empty()) search(index, outcome);
    } catch (const NotAnImage& error) {
      if (input.in_folder && !named_like_image(input.path)) return std::nullopt;
      outcome.record.error = error.what();
    } catch (const std::exception& error) {
      outcome.record.error = cause_of(error);
    }
    return outcome;
  }

  void search(std::size_t index, Outcome& outcome) {
    Stopwatch watch;
    ImageFile file(inputs_[index].path);
    const PixelBudget::Share memory(budget_, file.pixels());
    const Photo photo = file.decode();
    outcome.timings.decoding = watch.lap();
    outcome.record.detections = finder_.find(photo.picture);
    outcome.record.size = {photo.picture.width, photo.picture.height};
    outcome.timings.detecting = watch.lap();
    writer_.write(index, file, photo, outcome.record);
    outcome.timings.writing = watch.lap();
  }

  void report(const Outcome& outcome) {
    const PhotoRecord& record = outcome.record;
    const std::string lines = command_.quiet ? "" : photo_lines(record, style_, command_.search);
    if (!lines.empty() || !record.error.empty()) progress_.hide();
    print(lines);
    if (!record.error.empty()) {
      tell(record.file + ": " + record.error);
      ++failures_;
    }
    if (record.size == Size()) return;
    ++photos_;
    faces_ += record.detections.size();
    total_.decoding += outcome.timings.decoding;
    total_.detecting += outcome.timings.detecting;
    total_.writing += outcome.timings.writing;
  }

  void tell_stats() const {
    const double seconds = watch_.seconds();
    const double to_mean_ms = 1000.0 / std::max<std::size_t>(1, photos_);
    tell(fmt::format("backend {}, threads {}, photos {}, faces {}, failed {}", to_string(finder_.backend()),
                     finder_.threads(), photos_, faces_, failures_));
    tell(
        fmt::format("{:.3f} s, {:.1f} photos a second; a photo took {:.1f} ms to decode, {:.1f} to search, "
                    "{:.1f} to write",
                    seconds, photos_ / seconds, total_.decoding * to_mean_ms, total_.detecting * to_mean_ms,
                    total_.writing * to_mean_ms));
  }

  Stopwatch watch_;
  PhotoCommand command_;
  PhotoStyle style_;
  Finder finder_;
  std::vector<Input> inputs_;
  PictureWriter writer_;
  PixelBudget budget_;
  Progress progress_;
  Timings total_;
  std::size_t photos_ = 0;
  std::size_t faces_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace
}  // namespace haar::apps

int main(int argc, char** argv) {
  haar::apps::run_program([&] {
    const auto command = haar::apps::parse_photo_command(argc, argv);
    return command ? haar::apps::PhotoRun(*command).run() : 0;
  });
}
