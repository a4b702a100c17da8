#pragma once

#include <nanobind/nanobind.h>

namespace haar::python {

void bind_training(nanobind::module_& module);

}  // namespace haar::python
