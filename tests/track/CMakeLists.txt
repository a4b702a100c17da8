# Tests of the tracker.
