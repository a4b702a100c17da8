# Tests of the label readers, haartrain and haarscore.
