// haardetect: finds faces in photos.

#include <algorithm>
#include <format>
#include <optional>

#include "apps/common/console.hpp"
#include "apps/common/finder.hpp"
#include "apps/common/records.hpp"
#include "apps/common/stopwatch.hpp"
#include "apps/common/text.hpp"
#include "apps/haardetect/coco_labels.hpp"
#include "apps/haardetect/command.hpp"
#include "apps/haardetect/in_order.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/picture_writer.hpp"
#include "apps/haardetect/pixel_budget.hpp"
#include "apps/haardetect/progress.hpp"
#include "apps/haardetect/resume.hpp"
#include "apps/haardetect/yolo_labels.hpp"
#include "apps/images/codecs.hpp"
#include "apps/images/image_file.hpp"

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
  bool is_resumed = false;
};

Finding best_of(std::span<const Finding> findings) {
  return std::ranges::max(findings, {},
                          [](const Finding& one) { return std::pair(one.neighbors, one.score); });
}

class PhotoRun {
 public:
  explicit PhotoRun(const PhotoCommand& command)
      : command_(command),
        style_{command.format, command.center, !is_single_file(command)},
        finder_(command.search),
        classes_(command),
        inputs_(gather_inputs(command)),
        resume_(command.resume.empty() ? std::nullopt : std::make_optional<ResumeFile>(command, inputs_)),
        writer_(command_, classes_, inputs_),
        progress_(inputs_.size(), command.delivery != Delivery::nothing) {
    if (command.delivery == Delivery::yolo) yolo_.emplace(command_, classes_, inputs_);
    if (command.delivery == Delivery::coco) coco_.emplace(command_, classes_, inputs_);
    for (std::size_t index = 0; resume_ && index < inputs_.size(); ++index) {
      if (resume_->earlier(index)) writer_.keep(*resume_->earlier(index));
    }
  }

  int run() {
    prepare_codecs(std::max<int>(1, finder_.threads() / std::max<std::size_t>(1, inputs_.size())));
    print(header_line(style_.format, command_.search));
    work_in_order(inputs_.size(), finder_.threads(), [this](std::size_t index) -> Report {
      return [this, index, outcome = process(index)]() mutable {
        if (outcome) report(index, *outcome);
        progress_.advance();
      };
    });
    progress_.hide();
    // A mistyped or empty folder must not empty the labels of an earlier run.
    if (coco_ && photos_ + resumed_ > 0) {
      coco_->finish();
    } else if (coco_ && failures_ == 0) {
      throw Failure("there is no photo among the inputs, so no labels were written");
    }
    if (command_.stats) tell_stats();
    if (failures_ > 0) return kExitFailure;
    return command_.delivery == Delivery::nothing && faces_ == 0 ? kExitNoFace : 0;
  }

 private:
  // Runs on many threads. Gives nothing for a file that is passed over.
  std::optional<Outcome> process(std::size_t index) {
    if (resume_ && resume_->earlier(index))
      return Outcome{.record = *resume_->earlier(index), .is_resumed = true};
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
    PhotoRecord& record = outcome.record;
    Stopwatch watch;
    const ImageFile file(inputs_[index].path);
    const PixelBudget::Share memory(budget_, file.pixels());
    const SearchedPixels pixels = file.decode_for(finder_);
    outcome.timings.decoding = watch.lap();
    record.detections = pixels.search(finder_);
    record.size = pixels.original;
    if (command_.best && !record.detections.empty()) record.detections = {best_of(record.detections)};
    outcome.timings.detecting = watch.lap();
    writer_.write(index, file, pixels, record);
    if (resume_ && record.error.empty()) resume_->note(index, record);
    outcome.timings.writing = watch.lap();
  }

  // Gives what is to be printed.
  std::string deliver(std::size_t index, PhotoRecord& record) {
    const Delivery delivery = command_.delivery;
    if (delivery == Delivery::boxes) return photo_lines(record, style_, command_.search);
    if (record.size == Size()) return "";
    if (delivery == (record.detections.empty() ? Delivery::names_without_face : Delivery::names_with_face)) {
      return command_.null_ends_names ? record.file + '\0' : one_line(record.file) + '\n';
    }
    try {
      if (yolo_) yolo_->add(inputs_[index], record);
      if (coco_) coco_->add(record);
    } catch (const Failure& failure) {
      record.add_error(failure.what());
    }
    return "";
  }

  void report(std::size_t index, Outcome& outcome) {
    PhotoRecord& record = outcome.record;
    const std::string lines = deliver(index, record);
    if (!lines.empty() || !record.error.empty()) progress_.hide();
    print(lines);
    if (!record.error.empty()) {
      tell(record.file + ": " + record.error);
      ++failures_;
    }
    if (record.size == Size()) return;
    ++(outcome.is_resumed ? resumed_ : photos_);
    faces_ += record.detections.size();
    total_.decoding += outcome.timings.decoding;
    total_.detecting += outcome.timings.detecting;
    total_.writing += outcome.timings.writing;
  }

  void tell_stats() const {
    const double seconds = watch_.seconds();
    const double to_mean_ms = 1000.0 / std::max<std::size_t>(1, photos_);
    tell(std::format("backend {}, threads {}, photos {}, faces {}, failed {}, resumed {}",
                     to_string(finder_.backend()), finder_.threads(), photos_, faces_, failures_, resumed_));
    tell(
        std::format("{:.3f} s, {:.1f} photos a second; a photo took {:.1f} ms to decode, {:.1f} to search, "
                    "{:.1f} to write",
                    seconds, photos_ / seconds, total_.decoding * to_mean_ms, total_.detecting * to_mean_ms,
                    total_.writing * to_mean_ms));
  }

  Stopwatch watch_;
  PhotoCommand command_;
  PhotoStyle style_;
  Finder finder_;
  Classes classes_;
  std::vector<Input> inputs_;
  std::optional<ResumeFile> resume_;
  PictureWriter writer_;
  std::optional<YoloLabels> yolo_;
  std::optional<CocoLabels> coco_;
  PixelBudget budget_;
  Progress progress_;
  Timings total_;
  std::size_t photos_ = 0;
  std::size_t resumed_ = 0;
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
