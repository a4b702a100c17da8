// A photo that several label files describe.
#pragma once

#include "apps/labels/formats/annotation.hpp"

namespace haar::apps {

/// Leaves the fuller of two accounts of a photo in `kept`. Throws if they disagree, as nothing tells which
/// is the corrected one.
void settle_rivals(Annotation& kept, Annotation rival);

}  // namespace haar::apps
