#include "apps/haarcam/follower.hpp"

#include <algorithm>
#include <format>
#include <haardetect/error.hpp>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/interrupt.hpp"
#include "apps/haarcam/overlay.hpp"
#include "apps/haarcam/reports.hpp"

namespace haar::apps {
namespace {

std::optional<Recorder> recorder_for(const CameraCommand& command, int threads) {
  if (command.output.empty()) return std::nullopt;
  return Recorder(command.output, command.quality, threads);
}

}  // namespace

Search make_search(const SearchOptions& options) {
  SearchPlan plan{.angles = options.angles, .mirror = options.mirror, .thorough = options.thorough};
  for (const std::string& name : options.cascades) plan.cascades.push_back(Cascade::load(name));
  for (const std::string& name : options.within) plan.within.push_back(Cascade::load(name));
  Search search(plan, options.settings);
  try {
    const Tracker trial(search, options.options);
  } catch (const ArgumentError& error) {
    std::string message = error.what();
    std::ranges::replace(message, '_', '-');  // The library's min_size is our min-size.
    throw ArgumentError(message);
  }
  return search;
}

Follower::Follower(const CameraCommand& command, const Source& source, const Search& search,
                   const DecoderSettings& decoder, std::optional<Crops> crops)
    : command_(&command),
      source_(&source),
      search_(search),
      tracker_(search, command.search.options, {command.every, command.search.biggest}),
      pixels_(command.size, command.search.equalize),
      recorder_(recorder_for(command, search.threads())),
      crops_(std::move(crops)),
      feed_(source, {command.size, command.live, recorder_.has_value(), command.reconnect_seconds, decoder}) {
}

bool Follower::is_done() const { return feed_.ended() || frames_ == command_->max_frames || interrupted(); }

std::optional<Frame> Follower::take() {
  Delivery delivery;
  try {
    delivery = feed_.take();
  } catch (const Failure& failure) {
    throw Failure("{}: {}", source_->name, failure.what());
  }
  if (recorder_) recorder_->add_sound(std::move(delivery.sound));
  return std::move(delivery.frame);
}

Outcome Follower::process(Frame& frame, bool wants_picture) {
  if (frames_ == 0) {
    facts_ = frame.source;
    since_first_frame_.lap();
    if (crops_) crops_->begin();
  }
  const bool came_on_gpu = frame.is_on_gpu();
  const Stopwatch searching;
  const TrackedFrame found = track(frame);
  Outcome outcome{.marked = {}, .faces = found.faces.size(), .search_seconds = searching.seconds()};
  decoding_ = !came_on_gpu ? "in software" : frame.is_on_gpu() ? "by NVDEC" : "by NVDEC and fetched";
  print(frame_lines(*command_, *source_, frame.number, frame.seconds, found));

  const bool marks = wants_picture || recorder_;
  cv::Mat image;
  if (marks || (crops_ && std::ranges::any_of(found.faces, &Face::best))) image = pixels_.colour(frame);
  if (crops_) {
    for (const int id : found.ended) crops_->save(id);
    for (const Face& face : found.faces) {
      if (face.best) crops_->keep(image, face);
    }
  }
  if (marks) {
    draw_faces(image, found.faces);
    outcome.marked = image;
  }
  if (recorder_) recorder_->add(image, frame);

  ++frames_;
  if (facts_->is_live) dropped_ = frame.number + 1 - frames_;
  search_seconds_ += outcome.search_seconds;
  busy_seconds_ = since_first_frame_.seconds();
  return outcome;
}

TrackedFrame Follower::track(Frame& frame) {
  if (!searches_on_gpu_) download(frame);
  try {
    return tracker_.update(pixels_.luma(frame), frame.seconds, frame.number);
  } catch (const DeviceError&) {
    if (!frame.is_on_gpu()) throw;
    // A GPU may decode and yet not search. With a frame on the host, the automatic backend takes the CPU.
    searches_on_gpu_ = false;
    return track(frame);
  }
}

void Follower::finish() {
  if (recorder_) recorder_->finish();
  if (crops_) crops_->save_the_rest();
}

void Follower::seek(double seconds) {
  if (!facts_ || !facts_->can_seek) throw Failure("only a file can seek");
  if (recorder_) throw Failure("cannot seek while recording");
  feed_.seek(seconds);
}

void Follower::switch_backend() {
  SearchOptions options = command_->search;
  options.settings.backend = backend() == Backend::cuda ? Backend::cpu : Backend::cuda;
  search_ = make_search(options);
  tracker_.set_search(search_);
  searches_on_gpu_ = options.settings.backend == Backend::cuda;
}

std::string Follower::stats() const {
  const auto frames = static_cast<double>(frames_);
  return std::format("{:.1f} frames a second, {} dropped, decoded {}, search {:.2f} ms a frame",
                     frames / busy_seconds_, dropped_, decoding_, 1000 * search_seconds_ / frames);
}

}  // namespace haar::apps
