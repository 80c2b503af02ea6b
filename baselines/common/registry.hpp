// Collects what an adapter exports to the runner: its operations, and lines of text that describe
// the library. Each line is one of:
//
//   version TEXT            the library's version and, after a comma, the mark of its build
//   digest TEXT             the hash of the library's file
//   note TEXT               what a reader of the library's times must know
//   one_thread TEXT         why the library must not run on several threads
//   pairing_power TEXT      its final exponentiation gives this power of the exact value
//   own_nonces              the library signs with nonces of its own, not with ours
//   native OPERATION        this operation is a function of the library
//   composed OPERATION      this operation is our code over the library's primitives
#pragma once

#include <set>
#include <string>
#include <vector>

#include "library_digest.hpp"
#include "units/unit.hpp"

namespace gapsbench::baselines {

#ifdef __x86_64__
inline constexpr bool is_x86_64 = true;
#else
inline constexpr bool is_x86_64 = false;
#endif

// The powers of the pairing that libraries give on each family of curves, since they are cheaper.
// The checks undo them by `library_power` of gapsbench/reference/pairing_curve.py.
inline constexpr char bn_pairing_power[] = "2t(6t^2 + 3t + 1)";
inline constexpr char bls12_pairing_power[] = "3";

// What an adapter has found out about how its library was built.
struct LibraryBuild {
  std::string mark;     // A word or a few, which follow the library's version in tables.
  std::string details;  // One sentence, for the notes below a table.
};

inline LibraryBuild unknown_build() {
  return {"build unknown", "Whether this copy uses assembly or intrinsics cannot be told."};
}

class Registry {
 public:
  Registry(const std::string& version, const LibraryBuild& build, void (*enter_thread)() = nullptr)
      : enter_thread_(enter_thread) {
    add_info("version", version.empty() ? "(" + build.mark + ")" : version + ", " + build.mark);
    add_info("note", build.details);
    add_info("digest", library_digest);
  }

  Registry(Registry&&) = default;

  void add_info(const std::string& key, const std::string& text = "") {
    about_ += key + ' ' + text + '\n';
  }

  // Registers an operation, unless one of that name is registered already.
  template <class Op>
  void add(const std::string& name, bool native) {
    const auto [stored, is_new] = names_.insert(name);
    if (!is_new) return;
    operations_.push_back(describe<Op>(stored->c_str()));
    operations_.back().enter_thread = enter_thread_;
    add_info(native ? "native" : "composed", name);
  }

  std::span<const Operation> operations() const { return operations_; }
  const char* about() const { return about_.c_str(); }

 private:
  std::set<std::string> names_;  // The operations point to these, which a move leaves in place.
  std::vector<Operation> operations_;
  std::string about_;
  void (*enter_thread_)();
};

// Each adapter defines this function, which throws with the reason if the library is unsuitable.
Registry make_registry();

inline const Registry& registry() {
  static const Registry made = make_registry();
  return made;
}

}  // namespace gapsbench::baselines

// NOLINTBEGIN(misc-definitions-in-headers): an adapter is one source file.
void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  operations = gapsbench::baselines::registry().operations();
}

const char* gapsbench_about() { return gapsbench::baselines::registry().about(); }
// NOLINTEND(misc-definitions-in-headers)
