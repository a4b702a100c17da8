#include <algorithm>
#include <functional>
#include <haardetect/search.hpp>
#include <optional>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/search/merge.hpp"
#include "detector/search/passes.hpp"
#include "detector/search/plan.hpp"
#include "detector/search/thorough.hpp"

namespace haar::search {
namespace {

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

// A pose that takes several passes asks each for raw hits, and groups them all together.
std::vector<Pass> passes_of(const Pose& pose, const Plan& plan, Size image, const Options& options) {
  const bool is_thorough = !pose.nearby.empty();
  std::vector<Pass> passes;
  for (const Pose& each : is_thorough ? std::span(pose.nearby) : std::span(&pose, 1)) {
    const kernels::Warp view =
        view_of_image(image, each.angle, each.mirrored, is_thorough ? kThoroughBorder : 0);
    for (const Piece& piece : pieces_of(view, image)) {
      check_size("a turned view's", {piece.view.width, piece.view.height});
      passes.push_back({each.cascade, plan.cascades[each.cascade].window(), piece, options});
    }
  }
  for (Pass& pass : passes) pass.options.min_neighbors = passes.size() > 1 ? 0 : options.min_neighbors;
  return passes;
}

// What the passes of one pose found.
std::vector<Claim> claims_of(const Pose& pose, const Plan& plan, std::span<const Pass> passes,
                             std::span<const std::vector<Detection>> found, int min_neighbors) {
  const bool needs_grouping = passes.size() > 1 && min_neighbors > 0;
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for (const Detection& one : found[i]) claims.push_back({{one}, static_cast<double>(one.neighbors)});
    if (!needs_grouping || pose.nearby.empty()) continue;
    weigh_hits(std::span(claims).last(found[i].size()), plan.cascades[passes[i].cascade],
               static_cast<int>(pose.nearby.size()));
  }
  return needs_grouping ? group_claims(std::move(claims), min_neighbors) : claims;
}

void add_parts(std::vector<Finding>& findings, const Plan& plan, const Engines& engines, const Frame& grey,
               Options options, const Checkpoint& checkpoint) {
  options.min_size = options.max_size = {};
  std::vector<Pass> passes;
  for (const Finding& whole : findings) {
    for (int cascade = plan.first_part; cascade < plan.end_part; ++cascade) {
      passes.push_back(
          {cascade, plan.cascades[cascade].window(), {view_of_box(whole.box, whole.angle)}, options});
    }
  }
  const Results found = run_passes(engines, grey, passes, checkpoint);
  for (std::size_t i = 0; i < passes.size(); ++i) {
    Finding& whole = findings[i / (plan.end_part - plan.first_part)];
    for (const Detection& detection : found[i]) {
      const Finding part{detection, whole.angle, false, passes[i].cascade - plan.first_part};
      if (const auto placed = placed_in(grey.size(), part)) whole.parts.push_back(*placed);
    }
  }
}

std::vector<Finding> find(const Plan& plan, const Dispatcher& dispatcher, const Request& plain,
                          const Checkpoint& checkpoint) {
  const Size image = plain.frame.size();
  const Options& options = plain.options;
  std::vector<Pass> passes;
  std::vector<std::size_t> first_pass_of_pose{0};
  for (const Pose& pose : plan.poses) {
    std::ranges::move(passes_of(pose, plan, image, options), std::back_inserter(passes));
    first_pass_of_pose.push_back(passes.size());
  }
  // The upright frame alone is scanned as it comes, which lets a GPU start before all of it has arrived.
  if (passes.size() == 1 && plan.poses.front().angle == 0 && plan.first_part == plan.end_part) {
    std::vector<Finding> findings;
    for (const Detection& detection : run_one(dispatcher, plain)) findings.push_back({detection});
    return findings;
  }
  if (std::min(image.width, image.height) < 2) return {};

  // Each view costs about as much as the plain frame.
  const auto views =
      std::ssize(plan.poses) * std::max<std::int64_t>(std::ssize(plan.poses.front().nearby), 1);
  return dispatcher.run(dispatcher.work_of(plain.frame, plain.levels, views), [&](const Engines& engines) {
    const Frame grey = engines.device->load(plain.frame);
    const Results found = run_passes(engines, grey, passes, checkpoint);
    std::vector<Claim> claims;
    for (std::size_t i = 0; const Pose& pose : plan.poses) {
      const std::size_t first = first_pass_of_pose[i];
      const std::span own = std::span(passes).first(first_pass_of_pose[++i]).subspan(first);
      for (const Claim& claim :
           claims_of(pose, plan, own, std::span(found).subspan(first), options.min_neighbors)) {
        const Finding finding{claim.finding, pose.angle, pose.mirrored, pose.cascade};
        if (const auto placed = placed_in(image, finding)) claims.push_back({*placed, claim.strength});
      }
    }
    if (options.min_neighbors > 0 && passes.size() > 1) keep_strongest(claims);

    std::vector<Finding> findings(claims.size());
    std::ranges::transform(claims, findings.begin(), &Claim::finding);
    if (options.order == Order::most_neighbors_first) {
      std::ranges::stable_sort(findings, std::greater(), &Finding::neighbors);
    }
    add_parts(findings, plan, engines, grey, options, checkpoint);
    return findings;
  });
}

}  // namespace
}  // namespace haar::search

namespace haar {

class Search::State {
 public:
  State(const SearchPlan& asked, const Settings& settings)
      : plan(asked), dispatcher(plan.cascades, settings) {}

  search::Plan plan;
  Dispatcher dispatcher;
};

Search::Search(const SearchPlan& plan, const Settings& settings)
    : state_(std::make_shared<const State>(plan, checked_settings(settings))) {}

std::vector<Finding> Search::find(const ImageView& image, const Options& options,
                                  const Checkpoint& checkpoint) const {
  check_options(options);
  const Request plain{checked_frame(image), options, state_->plan.cascades.front().window()};
  return search::find(state_->plan, state_->dispatcher, plain, checkpoint);
}

Backend Search::backend() const { return state_->dispatcher.latest_backend(); }
int Search::threads() const { return state_->dispatcher.threads().count(); }

}  // namespace haar
