#pragma once

#include <nanobind/nanobind.h>

namespace haar::python {

void bind_tracker(nanobind::module_& module);

}  // namespace haar::python
