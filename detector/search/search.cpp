#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <haardetect/error.hpp>
#include <haardetect/search.hpp>
#include <optional>
#include <utility>

#include "cascade/builtin.hpp"
#include "detector/backends/cpu/cpu_canvas.hpp"
#include "detector/pipeline/batch.hpp"
#include "detector/pipeline/request.hpp"
#include "detector/search/canvases.hpp"
#include "detector/search/merge.hpp"
#include "detector/search/passes.hpp"
#include "detector/search/view.hpp"
#include "detector/search/votes.hpp"

namespace haar::search {
namespace {

// A pass, before the image's size is known.
struct Look {
  const Scanner* scanner;
  double angle;
  bool mirrored;
};

// One way that an object may appear, and the looks that search for it: one, or several that vote.
struct Pose {
  int cascade;
  double angle;
  bool mirrored;
  std::vector<Look> looks = {};
};

// Each once. The most upright come first, and so win ties.
std::vector<double> checked_angles(std::vector<double> angles) {
  if (angles.empty()) return {0};
  for (double& angle : angles) {
    if (!std::isfinite(angle))
      throw ArgumentError("angles must be numbers of degrees, such as -30, 0 and 30");
    angle = std::remainder(angle, 360) + 0.0;  // The sum turns -0 into 0.
    if (angle == -180) angle = 180;
  }
  std::ranges::sort(angles, {}, [](double angle) { return std::pair(std::abs(angle), angle); });
  angles.erase(std::ranges::unique(angles).begin(), angles.end());
  return angles;
}

// Clips an upright finding to the image. Gives nothing for one whose centre lies outside.
std::optional<Finding> placed_in(Size image, Finding finding) {
  Box& box = finding.box;
  const int x = box.x + box.width / 2;
  const int y = box.y + box.height / 2;
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return std::nullopt;
  if (finding.angle == 0) {
    const int right = std::min(box.x + box.width, image.width);
    const int bottom = std::min(box.y + box.height, image.height);
    box.x = std::max(box.x, 0);
    box.y = std::max(box.y, 0);
    box.width = right - box.x;
    box.height = bottom - box.y;
  }
  return finding;
}

void put_in_order(std::vector<Finding>& findings, const Options& options) {
  if (options.order == Order::most_neighbors_first) {
    std::ranges::stable_sort(findings, std::greater(), &Finding::neighbors);
  }
}

// What a pose's looks found, with the strength of each. They hold raw hits if they are to vote.
std::vector<Voted> outcome_of(const Pose& pose, std::span<const std::vector<Detection>> found,
                              int min_neighbors) {
  const bool is_vote = pose.looks.size() > 1 && min_neighbors > 0;
  std::vector<Voted> all;
  for (std::size_t i = 0; i < pose.looks.size(); ++i) {
    const Ballot ballot(pose.looks[i].scanner->tables(), static_cast<int>(pose.looks.size()));
    for (const Detection& one : found[i]) {
      all.push_back(is_vote ? ballot.cast(one) : Voted{one, static_cast<double>(one.neighbors)});
    }
  }
  return is_vote ? count_votes(std::move(all), min_neighbors) : all;
}

}  // namespace
}  // namespace haar::search

namespace haar {

class Search::Work {
 public:
  Work(const SearchPlan& plan, const Settings& settings) : settings_(settings), is_thorough_(plan.thorough) {
    const std::vector<double> angles = search::checked_angles(plan.angles);
    for (const Cascade& cascade : plan.cascades.empty() ? std::vector<Cascade>(1) : plan.cascades) {
      add_scanner(cascade);
    }
    const auto cascades = static_cast<int>(scanners_.size());
    for (const double angle : angles) {
      for (int side = 0; side < (plan.mirror ? 2 : 1); ++side) {
        for (int cascade = 0; cascade < cascades; ++cascade) add_pose({cascade, angle, side == 1});
      }
    }
    for (const Cascade& cascade : plan.within) part_scanners_.push_back(&add_scanner(cascade));
  }

  [[nodiscard]] const Scanner& first_scanner() const { return scanners_.front(); }

  [[nodiscard]] std::vector<Finding> find(const ImageView& image, const Options& options) const {
    const Request request(image, options, first_scanner().cascade().window());
    if (is_one_plain_scan() && part_scanners_.empty()) {
      std::vector<Finding> findings;
      for (const Detection& detection : run_one(first_scanner(), request)) findings.push_back({detection});
      return findings;
    }
    if (std::min(image.width, image.height) < 2) return {};

    const Size size{image.width, image.height};
    const std::vector<search::Pass> passes = passes_for(size);
    const std::optional<int> gpu = choose_gpu(request.frame(), passes.size());
    std::unique_ptr<Canvas> canvas = gpu ? gpu_canvases_.borrow(*gpu) : make_cpu_canvas();
    canvas->load(request.frame(), first_scanner().threads());
    Options pass_options = options;
    if (is_thorough_) pass_options.min_neighbors = 0;
    std::vector<Finding> findings = conclude(run_passes(*canvas, passes, pass_options), size, options);
    add_parts(findings, *canvas, size, options);
    if (gpu) gpu_canvases_.give_back(*gpu, std::move(canvas));
    return findings;
  }

 private:
  const Scanner& add_scanner(const Cascade& cascade) {
    return scanners_.emplace_back(cascade, settings_, scanners_.empty() ? nullptr : &first_scanner());
  }

  // Null unless the scanner has the default cascade, be it built in or from its file.
  const Scanner* second_opinion_for(const Scanner& scanner) {
    if (!std::ranges::equal(scanner.tables().leaves, model::find_builtin(kDefaultCascade)->leaves))
      return nullptr;
    if (second_opinion_ == nullptr) second_opinion_ = &add_scanner(Cascade::builtin(search::kSecondOpinion));
    return second_opinion_;
  }

  void add_pose(search::Pose pose) {
    const Scanner* own = &scanners_[pose.cascade];
    if (is_thorough_) {
      const Scanner* second = second_opinion_for(*own);
      for (const double tilt : search::kThoroughTilts) {
        pose.looks.push_back({own, pose.angle + tilt, pose.mirrored});
        if (second != nullptr) pose.looks.push_back({second, pose.angle + tilt, !pose.mirrored});
      }
    } else {
      pose.looks.push_back({own, pose.angle, pose.mirrored});
    }
    poses_.push_back(std::move(pose));
  }

  [[nodiscard]] bool has_one_look() const { return poses_.size() == 1 && !is_thorough_; }
  [[nodiscard]] bool is_one_plain_scan() const { return has_one_look() && poses_.front().angle == 0; }

  [[nodiscard]] std::vector<search::Pass> passes_for(Size image) const {
    const int border = is_thorough_ ? search::kThoroughBorder : 0;
    std::vector<search::Pass> passes;
    for (const search::Pose& pose : poses_) {
      for (const search::Look& look : pose.looks) {
        passes.push_back({look.scanner, search::view_of_image(image, look.angle, look.mirrored, border)});
      }
    }
    return passes;
  }

  // Each pass costs about as much as the plain frame.
  [[nodiscard]] std::optional<int> choose_gpu(const Frame& plain, std::size_t passes) const {
    first_scanner().expect(plain, passes);
    if (first_scanner().is_cpu(first_scanner().engine_for(plain))) return std::nullopt;
    return plain.memory == Memory::device ? device_of(plain.pixels.data) : settings_.device;
  }

  [[nodiscard]] std::vector<Finding> conclude(const std::vector<std::vector<Detection>>& by_pass, Size image,
                                              const Options& options) const {
    std::vector<search::Claim> claims;
    for (std::span rest = by_pass; const search::Pose& pose : poses_) {
      for (const auto& [detection, votes] : outcome_of(pose, rest, options.min_neighbors)) {
        const Finding finding{detection, pose.angle, pose.mirrored, pose.cascade};
        if (const auto placed = search::placed_in(image, finding)) claims.push_back({*placed, votes});
      }
      rest = rest.subspan(pose.looks.size());
    }
    if (options.min_neighbors > 0 && !has_one_look()) search::keep_strongest(claims);
    std::vector<Finding> findings(claims.size());
    std::ranges::transform(claims, findings.begin(), &search::Claim::finding);
    search::put_in_order(findings, options);
    return findings;
  }

  void add_parts(std::vector<Finding>& findings, Canvas& canvas, Size image, Options options) const {
    options.min_size = options.max_size = {};
    std::vector<search::Pass> passes;
    for (const Finding& whole : findings) {
      for (const Scanner* scanner : part_scanners_) {
        passes.push_back({scanner, search::view_of_box(whole.box, whole.angle)});
      }
    }
    const std::vector<std::vector<Detection>> by_pass = run_passes(canvas, passes, options);
    for (std::size_t i = 0; i < by_pass.size(); ++i) {
      Finding& whole = findings[i / part_scanners_.size()];
      for (const Detection& detection : by_pass[i]) {
        const Finding part{detection, whole.angle, false, static_cast<int>(i % part_scanners_.size())};
        if (const auto placed = search::placed_in(image, part)) whole.parts.push_back(*placed);
      }
    }
  }

  Settings settings_;
  bool is_thorough_;
  std::deque<Scanner> scanners_;  // The plan's cascades come first.
  const Scanner* second_opinion_ = nullptr;
  std::vector<const Scanner*> part_scanners_;
  std::vector<search::Pose> poses_;
  mutable search::GpuCanvases gpu_canvases_;
};

Search::Search(const SearchPlan& plan, const Settings& settings)
    : work_(std::make_shared<const Work>(plan, settings)) {}

std::vector<Finding> Search::find(const ImageView& image, const Options& options) const {
  return work_->find(image, options);
}

Backend Search::backend() const { return work_->first_scanner().latest_backend(); }
int Search::threads() const { return work_->first_scanner().threads().count(); }

}  // namespace haar
