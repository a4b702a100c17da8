#pragma once

#include <span>

#include "apps/haartrain/training_photos.hpp"

namespace haar::apps {

/// Prints how well and how fast the written cascade works, and saves the sheet.
void report_on_cascade(const TrainCommand& command, const TrainingPhotos& photos,
                       std::span<const std::size_t> held_out);

}  // namespace haar::apps
