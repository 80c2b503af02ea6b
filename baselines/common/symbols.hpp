// Opens a shared library and looks up its functions by name. This needs no headers, which Python
// wheels do not contain.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "library_file.hpp"

namespace gapsbench::baselines {

inline void* open_library() {
  // Make this adapter's exports global first, so that the library binds to them: the placeholders
  // for Python's functions, and any function that the adapter replaces.
  Dl_info self{};
  dladdr(library_file, &self);
  dlopen(self.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
  void* library = dlopen(library_file, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(std::string("it does not load: ") + dlerror());
  return library;
}

// A symbol's address, which converts to a pointer of whichever type it is assigned to.
struct Symbol {
  void* address;

  template <class T>
  operator T*() const {  // NOLINT(misc-explicit-constructor)
    return reinterpret_cast<T*>(address);
  }
};

inline Symbol optional(const std::string& name) {
  static void* const library = open_library();
  return {dlsym(library, name.c_str())};
}

inline Symbol required(const std::string& name) {
  const Symbol symbol = optional(name);
  if (symbol.address == nullptr) throw std::runtime_error("it has no function " + name);
  return symbol;
}

}  // namespace gapsbench::baselines
