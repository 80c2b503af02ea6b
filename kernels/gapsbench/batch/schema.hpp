// Describes an operation's fields, and where they lie in its records.
//
// A record starts with its fields of fixed size, and then has its 32-bit words. A scheme's record
// goes on with the lengths of its byte strings, zeros up to a multiple of record_step, and the
// strings. The first word of a scheme's output is its status. If the shared fields are one byte
// string, their record has room for the longest.
#pragma once

#include <initializer_list>
#include <utility>

#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/batch/item_status.hpp"
#include "gapsbench/config/switches.hpp"
#include "gapsbench/executors/batch.hpp"

namespace gapsbench::batch {

enum class Kind : u8 { fixed, word, string };

// What sets a field apart from others of its kind.
enum class Trait : u8 {
  none,
  optional,       // It may be left out. Its check then fills it in; a string stays empty.
  derived,        // Nobody gives it: its check computes it.
  public_key,     // It is optional, and its check also reads the field before it.
  counter,        // It is the counter of CTR, which advances with every block.
  whole_blocks,   // It is one message, whose blocks are the kernel's items.
  partial_block,  // As whole_blocks, but the last block may be short.
};

struct CheckJob;

struct Field {
  Kind kind = Kind::fixed;
  u32 size = 0;   // The bytes of a fixed field, the most bytes of a string, or the greatest word.
  u32 least = 0;  // The least word, or the fewest bytes of a string that is not empty.
  Trait trait = Trait::none;
  u32 blamed_for = 0;      // A bit for each Status of a kernel that is this field's fault.
  const char* range = "";  // What is said of a value that is out of range.
  const char* group = "";
  const char* name = "";
  // Checks a value in its record, and replaces a bad one by a harmless one. Null if all are good.
  Status (*check)(u8* value, bool given) = nullptr;
  // Queues that check on a CUDA stream, for all records of a job.
  void (*check_on_gpu)(const CheckJob& job, void* stream) = nullptr;
  u32 at = 0;  // The position in the record. For a string, that of its length.

  constexpr bool may_be_left_out() const {
    return trait == Trait::optional || trait == Trait::derived || trait == Trait::public_key;
  }
};

// The fields of one record.
struct Fields {
  static constexpr int most = 9;

  Field list[most]{};
  int count = 0;
  u32 status_at = 0, bytes = 0;  // `bytes` is the size without the strings.

  constexpr Fields() = default;

  constexpr Fields(std::initializer_list<Field> fields) {
    for (const Field& field : fields) list[count++] = field;
  }

  constexpr const Field* begin() const { return list; }
  constexpr const Field* end() const { return list + count; }

  constexpr void lay_out(bool padded, bool has_status) {
    for (const Kind kind : {Kind::fixed, Kind::word, Kind::string}) {
      if (kind == Kind::word && has_status) status_at = std::exchange(bytes, bytes + 4);
      for (int i = 0; i < count; ++i) {
        if (list[i].kind != kind) continue;
        list[i].at = std::exchange(bytes, bytes + (kind == Kind::fixed ? list[i].size : 4));
      }
    }
    if (padded) bytes = (bytes + record_step - 1) / record_step * record_step;
  }
};

struct Schema {
  const char* name;
  Fields shared, inputs, outputs;
  bool is_scheme = false;

  constexpr Schema(const char* kernel, const Fields& in_base, const Fields& in, const Fields& out)
      : name(kernel), shared(in_base), inputs(in), outputs(out) {
    for (const Field& field : inputs) is_scheme = is_scheme || field.kind == Kind::string;
    shared.lay_out(is_scheme, false);
    if (shared.list[0].kind == Kind::string) shared.bytes += shared.list[0].size;
    inputs.lay_out(is_scheme, false);
    outputs.lay_out(is_scheme, is_scheme);
  }

  // Whether the only input is one message, whose blocks are the kernel's items.
  constexpr bool has_blocks() const {
    const Trait trait = inputs.list[0].trait;
    return trait == Trait::whole_blocks || trait == Trait::partial_block;
  }

  // The field to blame for a status, or null if there is none.
  const Field* field_of(const ItemStatus& status) const {
    if (status.field < 0 || status.field >= shared.count + inputs.count) return nullptr;
    return status.field < shared.count ? &shared.list[status.field]
                                       : &inputs.list[status.field - shared.count];
  }

  // A sentence that says which field is bad and why, without a full stop.
  std::string explain(const ItemStatus& status) const {
    const Field* field = field_of(status);
    const std::string subject = field == nullptr ? "the item" : quoted(*field);
    switch (status.code) {
      case Status::ok:
        return "all is well";
      case Status::out_of_range:
        return subject + " " + (field == nullptr ? "is out of range" : field->range);
      case Status::zero:
        return subject + " is zero";
      case Status::at_infinity:
        return subject + " is the point at infinity";
      case Status::not_in_group:
        if (field == nullptr) return subject + " is not in its group";
        if (field->kind != Kind::string) return subject + " is not in " + field->group;
        return subject + " holds a point that is not in " + field->group;
      case Status::partial_point:
        return subject + " has a length that is not a whole number of points";
      case Status::unequal_counts: {
        const Field* before = field_of({status.code, status.field - 1});
        const std::string holder =
            shared.count == 0 ? subject + " does"
                              : quoted(shared.list[0]) + " and " + subject + " together do";
        return holder + " not hold as many points as " +
               (before == nullptr ? "needed" : quoted(*before));
      }
      case Status::wrong_public_key:
        return subject + " is not the public key of 'key'";
      default:
        return subject + " is refused: " + reason_of_kernel(status.code);
    }
  }

  static std::string quoted(const Field& field) { return std::string("'") + field.name + "'"; }

 private:
  static const char* reason_of_kernel(Status code) {
    switch (code) {
      case Status::bad_nonce:
        return "the given secret is not in [1, N - 1], or is one that the standard replaces";
      case Status::no_user_key:
        return "H1(id || hid) + master_key is 0 mod N, so this identity can have no key";
      case Status::bad_point:
        return "the received point is not a finite point of G1";
      case Status::zero_key:
        return "the derived key is all zero";
      case Status::bad_length:
        return "no ciphertext of this cipher has this length";
      case Status::bad_tag:
        return "the ciphertext's tag does not match";
      case Status::bad_padding:
        return "the decrypted message is not padded as PKCS#7 requires";
      case Status::bad_confirmation:
        return "the peer's confirmation does not match";
      default:
        return "the kernel gave no answer";
    }
  }
};

// Checks one field of every record. A job is called once for each item, on the computing device.
struct CheckJob {
  DeviceRecords records;
  Sizes sizes;
  ItemStatus* statuses;
  u32 at;
  int field;
  bool given;

  GB_INLINE u8* value(std::size_t item) const {
    return reinterpret_cast<u8*>(records.inputs) + records.input_offset(item, sizes) + at;
  }

  // An item's first fault is the one that it reports.
  GB_INLINE void report(std::size_t item, Status code) const {
    if (code != Status::ok && statuses[item].ok()) statuses[item] = {code, field, 0};
  }
};

// The class through which a batch reaches the device of a back end.
template <Backend B>
class Device;

// These three make the Field for a value type of value_types.hpp, in each of its roles.

template <class Type>
constexpr Field output(const char* name) {
  Field field = Type::field;
  field.name = name;
  return field;
}

template <class Type>
constexpr Field shared(const char* name) {
  Field field = output<Type>(name);
  if constexpr (Type::has_check) field.check = Type::template check<Backend::cpu>;
  return field;
}

template <class Type, Backend B>
constexpr Field input(const char* name) {
  Field field = shared<Type>(name);
  if constexpr (Type::has_check && B == Backend::cuda) {
    field.check_on_gpu = Device<B>::template queue_check<Type>;
  }
  return field;
}

}  // namespace gapsbench::batch
