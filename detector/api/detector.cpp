#include <format>
#include <haardetect/detector.hpp>
#include <tuple>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/pipeline/batch.hpp"
#include "detector/platform/fork.hpp"

namespace haar {
namespace {

Request checked_request(const ImageView& image, const Options& options, const Cascade& cascade) {
  check_options(options);
  return {checked_frame(image), options.in_pixels({image.width, image.height}), cascade.window()};
}

}  // namespace

class Detector::State : public Dispatcher {
  using Dispatcher::Dispatcher;
};

class PendingDetections::State {
 public:
  State(std::shared_ptr<const Dispatcher> dispatcher, Request request)
      : dispatcher_(std::move(dispatcher)), request_(std::move(request)) {
    if (request_.levels.empty()) return;
    work_ = dispatcher_->work_of(request_.frame, request_.levels);
    scan_ = dispatcher_->run(work_, [&](const Engines& engines) { return start_on(engines); });
  }
  ~State() {
    if (is_inherited()) std::ignore = scan_.release();
  }

  [[nodiscard]] bool ready() const { return !scan_ || is_inherited() || scan_->ready(); }

  [[nodiscard]] std::vector<Detection> finish() {
    if (is_inherited())
      throw ArgumentError("these pending detections belong to the process that submitted them");
    if (!scan_) return {};
    return request_.detections(dispatcher_->or_on_cpu(
        work_, [&] { return scan_->finish(); }, [&](const Engines& cpu) { return start_on(cpu)->finish(); }));
  }

 private:
  [[nodiscard]] std::unique_ptr<Scan> start_on(const Engines& engines) const {
    return engines.by_cascade.front()->start(request_.frame, request_.levels);
  }
  // A forked child has the scan, but not the thread or the GPU that would end it.
  [[nodiscard]] bool is_inherited() const { return fork_depth() != owner_depth_; }

  int owner_depth_ = fork_depth();
  std::shared_ptr<const Dispatcher> dispatcher_;
  Request request_;
  Work work_;
  std::unique_ptr<Scan> scan_;  // Last, so that it ends before what it reads.
};

PendingDetections::PendingDetections(std::unique_ptr<State> state) : state_(std::move(state)) {}
PendingDetections::PendingDetections(PendingDetections&&) noexcept = default;
PendingDetections& PendingDetections::operator=(PendingDetections&&) noexcept = default;
PendingDetections::~PendingDetections() = default;

bool PendingDetections::ready() const { return !state_ || state_->ready(); }

std::vector<Detection> PendingDetections::get() {
  if (!state_) throw ArgumentError("these pending detections were collected already");
  return std::exchange(state_, nullptr)->finish();
}

Detector::Detector(const Cascade& cascade, const Settings& settings)
    : state_(std::make_shared<const State>(std::vector{cascade}, checked_settings(settings))) {}

std::vector<Detection> Detector::detect(const ImageView& image, const Options& options) const {
  return run_one(*state_, checked_request(image, options, cascade()));
}

Results Detector::detect_batch(const std::vector<ImageView>& images, const Options& options,
                               const Checkpoint& checkpoint) const {
  check_options(options);
  std::vector<Request> requests;
  try {
    for (const ImageView& image : images) requests.push_back(checked_request(image, options, cascade()));
  } catch (const ArgumentError& error) {
    throw ArgumentError(std::format("image {} of the batch: {}", requests.size(), error.what()));
  }
  return run_batch(*state_, requests, checkpoint);
}

Results Detector::detect_batch(const ImageStack& images, const Options& options,
                               const Checkpoint& checkpoint) const {
  return detect_batch(checked_slices(images), options, checkpoint);
}

PendingDetections Detector::submit(const ImageView& image, const Options& options) const {
  return PendingDetections(
      std::make_unique<PendingDetections::State>(state_, checked_request(image, options, cascade())));
}

const Cascade& Detector::cascade() const { return state_->cascades().front(); }
Backend Detector::backend() const { return state_->latest_backend(); }
int Detector::threads() const { return state_->threads().count(); }

PinnedBuffer::PinnedBuffer(std::size_t bytes) : memory_(allocate_pinned(bytes)), size_(bytes) {}

std::string_view to_string(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

Backend parse_backend(std::string_view name) {
  for (const Backend backend : {Backend::automatic, Backend::cpu, Backend::cuda}) {
    if (name == to_string(backend)) return backend;
  }
  throw ArgumentError(std::format("backend '{}' is unknown; use auto, cpu or cuda", name));
}

std::string_view version() { return HAARDETECT_VERSION; }

}  // namespace haar
