#include <haardetect/bridge.hpp>
#include <haardetect/detector.hpp>

#include "detector/bindings/c/convert.hpp"

namespace haar {
namespace {

Bridge bridge_to(const Cascade& cascade) {
  return {std::make_shared<const Detector>(cascade), cascade.window(), cascade.stage_count(),
          cascade.is_lbp()};
}

}  // namespace

Bridge Bridge::load(const std::string& name_or_path) { return bridge_to(Cascade::load(name_or_path)); }

Bridge Bridge::from_memory(const std::string& xml) { return bridge_to(Cascade::from_memory(xml)); }

const Bridge& Bridge::shared() {
  // Never destroyed: at exit, other threads may still detect and the GPU's runtime may be gone.
  static const Bridge* const bridge = new Bridge(bridge_to(Cascade()));
  return *bridge;
}

ImageView Bridge::view_of(const haar_image& image) { return c::view_from(image); }

std::vector<Detection> Bridge::detect(const haar_image& image, const Options& options) const {
  return detector->detect(view_of(image), options);
}

}  // namespace haar
