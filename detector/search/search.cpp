#include <algorithm>
#include <functional>
#include <haardetect/search.hpp>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/search/merge.hpp"
#include "detector/search/passes.hpp"
#include "detector/search/plan.hpp"
#include "detector/search/thorough.hpp"

namespace haar::search {
namespace {

// Clips an upright box to the image. False for a box whose centre lies outside.
bool place_in(Size image, Box& box, double angle) {
  const int x = box.x + box.width / 2;
  const int y = box.y + box.height / 2;
  if (angle == 0) {
    const int left = std::max(box.x, 0);
    const int top = std::max(box.y, 0);
    box = {left, top, std::min(box.x + box.width, image.width) - left,
           std::min(box.y + box.height, image.height) - top};
  }
  return x >= 0 && y >= 0 && x < image.width && y < image.height;
}

// Only objects under twice the window's size gain, and a huge image is not worth the memory.
void enlarge(Pass& pass) {
  constexpr double kZoom = 1.4;
  constexpr int kLargestSide = 8192;
  const kernels::View& view = pass.piece.view;
  if (pass.options.min_size.width >= 2 * pass.window.width ||
      std::max(view.width, view.height) > kLargestSide)
    return;
  pass.piece = enlarged(pass.piece, kZoom);
  for (Size* limit : {&pass.options.min_size, &pass.options.max_size}) {
    for (int* side : {&limit->width, &limit->height})
      *side = static_cast<int>(std::clamp(*side, -1, kMaxImageSide) * kZoom);
  }
}

// A pose that takes several passes asks each for raw hits, to group them all together.
std::vector<Pass> passes_for(const Plan& plan, Size image, const Options& options) {
  std::vector<Pass> passes;
  for (std::size_t index = 0; index < plan.poses.size(); ++index) {
    const Thorough* thorough = plan.poses[index].thorough;
    for (const Pose& pose : plan.poses[index].scanned()) {
      const std::vector<Piece> pieces = pieces_of(
          view_of_image(image, pose.angle, pose.mirrored, thorough ? thorough->border(pose, image) : 0),
          image);
      for (const Piece& piece : pieces) {
        Pass& pass = passes.emplace_back(
            Pass{pose.cascade, plan.cascades[pose.cascade].window(), piece, options, index});
        if (pose.enlarged) enlarge(pass);
        check_size("a turned view's", {pass.piece.view.width, pass.piece.view.height});
        if (thorough || pieces.size() > 1) pass.options.min_neighbors = 0;
      }
    }
  }
  return passes;
}

std::vector<Finding> conclude(const Plan& plan, std::span<const Pass> passes, Size image,
                              const Options& options) {
  std::vector<Claim> claims;
  for (std::size_t index = 0; const Pose& pose : plan.poses) {
    const auto own_passes = std::ranges::equal_range(passes, index++, {}, &Pass::owner);
    const bool needs_grouping = own_passes.size() > 1 && options.min_neighbors > 0;
    std::vector<Claim> own;
    for (const Pass& pass : own_passes) {
      for (const Detection& one : pass.found) own.push_back({one, static_cast<double>(one.neighbors), &pose});
      if (!needs_grouping || !pose.thorough) continue;
      pose.thorough->weigh(std::span(own).last(pass.found.size()), plan.cascades[pass.cascade],
                           pass.piece.zoom);
    }
    if (needs_grouping) own = group_claims(std::move(own), options.min_neighbors);
    for (Claim& claim : own) {
      if (place_in(image, claim.box, pose.angle)) claims.push_back(claim);
    }
  }
  if (options.min_neighbors > 0 && passes.size() > 1) keep_strongest(claims);
  if (options.order == Order::most_neighbors_first)
    std::ranges::stable_sort(claims, std::greater(), &Claim::neighbors);
  std::vector<Finding> findings(claims.size());
  std::ranges::transform(claims, findings.begin(), [](const Claim& one) {
    return Finding{
        {one.box, one.neighbors, one.score}, one.pose->angle, one.pose->mirrored, one.pose->cascade};
  });
  return findings;
}

std::vector<Pass> passes_within(std::span<const Finding> findings, const Plan& plan, Options options) {
  options.min_size = options.max_size = {};
  std::vector<Pass> passes;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const Piece inside{view_of_box(findings[index].box, findings[index].angle)};
    for (int cascade = plan.first_part; cascade < plan.end_part; ++cascade) {
      passes.push_back({cascade, plan.cascades[cascade].window(), inside, options, index});
    }
  }
  return passes;
}

std::vector<Finding> find(const Plan& plan, const Dispatcher& dispatcher, const Request& plain,
                          const Checkpoint& checkpoint) {
  const Size image = plain.frame.size();
  std::vector<Pass> passes = passes_for(plan, image, plain.options);
  // The upright frame alone is scanned as it comes, which lets a GPU start before all of it has arrived.
  if (passes.size() == 1 && plan.poses.front().angle == 0 && plan.first_part == plan.end_part) {
    std::vector<Finding> findings;
    for (const Detection& detection : run_one(dispatcher, plain)) findings.push_back({detection});
    return findings;
  }
  if (std::min(image.width, image.height) < 2) return {};

  // Each view costs about as much as the plain frame.
  const auto views = std::ssize(plan.poses) * std::ssize(plan.poses.front().scanned());
  return dispatcher.run(dispatcher.work_of(plain.frame, plain.levels, views), [&](const Engines& engines) {
    const Frame grey = engines.device->load(plain.frame);
    run_passes(engines, grey, passes, checkpoint);
    std::vector<Finding> findings = conclude(plan, passes, image, plain.options);
    std::vector<Pass> within = passes_within(findings, plan, plain.options);
    run_passes(engines, grey, within, checkpoint);
    for (const Pass& pass : within) {
      Finding& whole = findings[pass.owner];
      for (Detection part : pass.found) {
        if (!place_in(image, part.box, whole.angle)) continue;
        whole.parts.push_back({part, whole.angle, false, pass.cascade - plan.first_part});
      }
    }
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
  const Request plain{checked_frame(image), options.in_pixels({image.width, image.height}),
                      state_->plan.cascades.front().window()};
  return search::find(state_->plan, state_->dispatcher, plain, checkpoint);
}

Backend Search::backend() const { return state_->dispatcher.latest_backend(); }
int Search::threads() const { return state_->dispatcher.threads().count(); }

}  // namespace haar
