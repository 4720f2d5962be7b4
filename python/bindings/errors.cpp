// The library's exceptions, as those of supersched/errors.py.
#include <system_error>

#include <fmt/format.h>

#include "formats/json.hpp"
#include "models/checked.hpp"
#include "python/bindings/bindings.hpp"

namespace supersched::python {
namespace {

/// A message may quote bytes that are not UTF-8.
nb::object text_or_none(std::string_view text) {
  if (text.empty()) return nb::none();
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

template <class... Fields>
void set_error(const char* type_name, const std::exception& error, const Fields&... fields) {
  const nb::object type = nb::module_::import_("supersched.errors").attr(type_name);
  PyErr_SetObject(type.ptr(), type(text_or_none(error.what()), fields...).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const PlacedError& error) {
    set_error("InputError", error, text_or_none(error.reason), text_or_none(error.block),
              text_or_none(error.file), error.line > 0 ? nb::cast(error.line) : nb::none());
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const InternalError& error) {
    set_error("InternalError", error);
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(error.code().value(), text_or_none(error.what())).ptr());
  }
}

}  // namespace

void throw_about(const std::string& block, const InputError& error) {
  PlacedError placed(block.empty()
                         ? error.what()
                         : fmt::format("block {}: {}", quoted_excerpt(block), error.what()));
  placed.reason = error.what();
  placed.block = block;
  throw PlacedError(placed);
}

void bind_errors() { nb::register_exception_translator(translate); }

}  // namespace supersched::python
