# Following objects from frame to frame.
target_sources(haar_core PRIVATE match.cpp nearby.cpp tracker.cpp trail.cpp)
