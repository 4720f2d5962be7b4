#include "python/bindings/bindings.hpp"

NB_MODULE(_core, module) {  // NOLINT: the macro's names are Python's.
  using namespace supersched::python;
  module.doc() = "The bindings of the C++ library. Import their names from supersched.";
  module.attr("VERSION") = SUPERSCHED_VERSION;
  // A daemon thread, or a notebook, may well hold objects when the interpreter ends.
  nb::set_leak_warnings(false);
  bind_errors();
  bind_inputs(module);
  bind_cancellation(module);
  bind_answers(module);
  bind_environment(module);
  bind_functions(module);
  bind_compare(module);
}
