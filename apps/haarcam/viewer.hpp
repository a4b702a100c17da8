#pragma once

#include "apps/haarcam/follower.hpp"

namespace haar::apps {

/// Shows the follower's frames in a window and obeys its keys, until the source ends or the user quits.
void show(Follower& follower);

}  // namespace haar::apps
