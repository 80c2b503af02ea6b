// The C interface through which gapsbench/library/native.py runs a BatchKernel on a unit. No
// exception leaves it: a function returns a Failure, and leaves its message for gapsbench_message.

#include "gapsbench/batch/kernel.hpp"
#include "library/python_lists.hpp"
#include "runner/unit_loader.hpp"

namespace gapsbench {

// The source that gapsbench/build/operation_headers.py generates defines this function.
std::span<const batch::Schema> library_schemas();  // NOLINT(misc-use-internal-linkage)

namespace {

using LoadedKernel = batch::BatchKernel<this_backend>;

// NOLINTNEXTLINE(performance-enum-size): Python reads an int.
enum Failure : int { none, bad_argument, no_memory, other };

thread_local char message[512];

void set_message(std::string_view text) { message[text.copy(message, sizeof message - 1)] = 0; }

template <class Work>
int attempt(const Work& work) noexcept {
  try {
    work();
    return none;
  } catch (const std::invalid_argument& failure) {
    set_message(failure.what());
    return bad_argument;
  } catch (const std::bad_alloc& failure) {
    set_message(failure.what());
    return no_memory;
  } catch (const std::exception& failure) {
    set_message(failure.what());
    return other;
  }
}

const batch::Schema& schema_named(std::string_view name) {
  for (const batch::Schema& schema : library_schemas()) {
    if (schema.name == name) return schema;
  }
  throw std::logic_error("the library lacks this operation");
}

// An OutputColumn, without the std::span.
struct PlainOutput {
  u8* data;
  std::size_t bytes;
  const std::size_t* offsets;
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* gapsbench_message() { return message; }

// Null past the last status.
const char* gapsbench_status_name(std::size_t code) {
  return code < status_names.size() ? status_names[code] : nullptr;
}

int gapsbench_open(const char* unit, const char* name, unsigned threads, void** kernel) {
  return attempt(
      [&] { *kernel = new LoadedKernel(load_unit(unit).find(name), schema_named(name), threads); });
}

void gapsbench_close(void* kernel) { delete static_cast<LoadedKernel*>(kernel); }

// The card of the kernels and the arrays that this thread makes now. It is -1 on the CPU back end.
int gapsbench_current_card(int* card) {
  return attempt([&] {
#ifdef __CUDACC__
    *card = current_device();
#else
    *card = -1;
#endif
  });
}

// A bad value is no failure. It is reported in `status`.
int gapsbench_set_shared(void* kernel, const Column* columns, std::size_t count,
                         ItemStatus* status) {
  return attempt([&] {
    try {
      static_cast<LoadedKernel*>(kernel)->set_shared({columns, count});
      *status = {};
    } catch (const BadSharedValue& bad) {
      *status = bad.status;
    }
  });
}

int gapsbench_output_offsets(void* kernel, const Column* inputs, std::size_t* offsets) {
  return attempt([&] {
    auto& loaded = *static_cast<LoadedKernel*>(kernel);
    std::ranges::copy(loaded.output_offsets(std::span(inputs, loaded.schema().inputs.count)),
                      offsets);
  });
}

// On a GPU, the work is queued on CUDA's default stream.
int gapsbench_run(void* kernel, const Column* inputs, const void* outputs, ItemStatus* statuses,
                  std::size_t count) {
  return attempt([&] {
    auto& loaded = *static_cast<LoadedKernel*>(kernel);
    const batch::Schema& schema = loaded.schema();
    std::vector<OutputColumn> columns;
    for (const auto& [data, bytes, offsets] :
         std::span(static_cast<const PlainOutput*>(outputs), schema.outputs.count)) {
      columns.emplace_back(std::span(data, bytes),
                           std::span(offsets, offsets == nullptr ? 0 : count + 1));
    }
    loaded.run(std::span(inputs, schema.inputs.count), columns, {statuses, count}, nullptr);
  });
}

// Leaves the sentence for a status as the message. This needs no open kernel.
int gapsbench_explain(const char* name, const ItemStatus* status) {
  return attempt([&] { set_message(schema_named(name).explain(*status)); });
}

// The first call, with no `joined`, writes the items' offsets, and the second copies the items. An
// item that is no bytes object is a bad argument.
int gapsbench_join(void* list, std::size_t count, const void* bytes_type, std::size_t* offsets,
                   char* joined) {
  const ListOfBytes items{list, count, bytes_type};
  return attempt([&] { joined == nullptr ? items.measure(offsets) : items.join(offsets, joined); });
}

#ifdef __CUDACC__
// Allocates zeros on a card, which need not be the current one.
int gapsbench_allocate(std::size_t bytes, int card, void** data) {
  return attempt([&] {
    const int current = current_device();
    check(cudaSetDevice(card));
    cudaError_t status = cudaMalloc(data, bytes);
    if (status == cudaSuccess) status = cudaMemset(*data, 0, bytes);
    if (status == cudaSuccess) status = cudaStreamSynchronize(nullptr);
    check(cudaSetDevice(current));
    check(status);
  });
}

void gapsbench_free(void* data) { cudaFree(data); }

// Copies in either direction, after the work on the default stream, and waits for the copy.
int gapsbench_copy(void* to, const void* from, std::size_t bytes) {
  return attempt([&] {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    check(cudaStreamSynchronize(nullptr));
  });
}
#endif
}
#pragma GCC visibility pop

}  // namespace gapsbench
