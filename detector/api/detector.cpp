#include <unistd.h>

#include <haardetect/detector.hpp>
#include <haardetect/error.hpp>
#include <tuple>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/backends/gpu.hpp"
#include "detector/backends/scanner.hpp"
#include "detector/pipeline/batch.hpp"
#include "detector/pipeline/request.hpp"

namespace haar {

class PendingDetections::Job {
 public:
  Job(std::shared_ptr<const Scanner> scanner, Request request)
      : scanner_(std::move(scanner)), request_(std::move(request)) {
    if (!request_.has_windows()) return;
    scanner_->expect(request_.frame());
    scan_ = scanner_->engine_for(request_.frame()).start(request_.frame());
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    if (is_inherited()) std::ignore = scan_.release();
  }

  [[nodiscard]] bool ready() const { return !scan_ || is_inherited() || scan_->ready(); }
  [[nodiscard]] std::vector<Detection> finish() {
    if (is_inherited())
      throw ArgumentError("these pending detections belong to the process that submitted them");
    return scan_ ? request_.detections(scan_->finish()) : std::vector<Detection>();
  }

 private:
  // A forked child has the scan, but not the thread or the GPU that would end it.
  [[nodiscard]] bool is_inherited() const { return getpid() != owner_; }

  pid_t owner_ = getpid();
  std::shared_ptr<const Scanner> scanner_;
  Request request_;
  std::unique_ptr<Scan> scan_;  // Last, so that it ends before what it reads.
};

PendingDetections::PendingDetections(std::unique_ptr<Job> job) : job_(std::move(job)) {}
PendingDetections::PendingDetections(PendingDetections&&) noexcept = default;
PendingDetections& PendingDetections::operator=(PendingDetections&&) noexcept = default;
PendingDetections::~PendingDetections() = default;

bool PendingDetections::ready() const { return !job_ || job_->ready(); }

std::vector<Detection> PendingDetections::get() {
  if (!job_) throw ArgumentError("these pending detections were collected already");
  return std::exchange(job_, nullptr)->finish();
}

Detector::Detector(const Cascade& cascade, const Settings& settings)
    : scanner_(std::make_shared<const Scanner>(cascade, settings)) {}

std::vector<Detection> Detector::detect(const ImageView& image, const Options& options) const {
  return run_one(*scanner_, Request(image, options, cascade().window()));
}

std::vector<std::vector<Detection>> Detector::detect_batch(std::span<const ImageView> images,
                                                           const Options& options) const {
  std::vector<Request> requests;
  requests.reserve(images.size());
  check_options(options);
  try {
    for (const ImageView& image : images) requests.emplace_back(image, options, cascade().window());
  } catch (const ArgumentError& error) {
    throw ArgumentError("image " + std::to_string(requests.size()) + " of the batch: " + error.what());
  }
  return run_batch(*scanner_, requests);
}

std::vector<std::vector<Detection>> Detector::detect_batch(const ImageStack& images,
                                                           const Options& options) const {
  return detect_batch(checked_slices(images), options);
}

PendingDetections Detector::submit(const ImageView& image, const Options& options) const {
  return PendingDetections(
      std::make_unique<PendingDetections::Job>(scanner_, Request(image, options, cascade().window())));
}

const Cascade& Detector::cascade() const { return scanner_->cascade(); }
Backend Detector::backend() const { return scanner_->latest_backend(); }
int Detector::threads() const { return scanner_->threads().count(); }

PinnedBuffer::PinnedBuffer(std::size_t bytes) : memory_(allocate_pinned(bytes)), size_(bytes) {}

std::string_view to_string(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

Backend parse_backend(std::string_view name) {
  for (const Backend backend : {Backend::automatic, Backend::cpu, Backend::cuda}) {
    if (name == to_string(backend)) return backend;
  }
  throw ArgumentError("backend '" + std::string(name) + "' is unknown; use auto, cpu or cuda");
}

std::string_view version() { return HAARDETECT_VERSION; }

}  // namespace haar
