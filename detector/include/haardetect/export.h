/* Marks the names that the shared library exports; all others are hidden. */
#pragma once

#define HAARDETECT_EXPORT __attribute__((visibility("default")))
