/* Declares the C interface behind which gapsbench checks and times a kernel of yours, in any style.
 * docs/reference/interfaces.md explains it, and `gapsbench new OPERATION FILE` writes a file to
 * start from. */
#ifndef GAPSBENCH_WHOLE_KERNEL_H
#define GAPSBENCH_WHOLE_KERNEL_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GAPSBENCH_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define GAPSBENCH_EXPORT __attribute__((visibility("default")))
#endif

/* One batch. For a GPU, `inputs`, `outputs` and `nonces` lie in its memory. */
typedef struct gapsbench_batch {
  const char* operation; /* One of the names in GAPSBENCH_KERNEL. */
  const void* shared;    /* The record that all items share, in host memory. */
  const void* inputs;    /* `count` records of `input_bytes` each. */
  void* outputs;         /* `count` records of `output_bytes` each. Write every byte of them. */
  size_t count, shared_bytes, input_bytes, output_bytes;
  int links; /* Apply the operation so often, each time with the last result as its first field. */
  const uint8_t* nonces;    /* 32 big-endian bytes for each item, if the operation draws one. */
  const uint8_t* nonce_key; /* The 32 bytes, in host memory, from which those were drawn. */
  void* stream;             /* The cudaStream_t for all work on a GPU. */
} gapsbench_batch;

/* Computes the batch. This is the only function that must be defined, and the one that is timed. */
GAPSBENCH_EXPORT void gapsbench_compute(const gapsbench_batch* batch);

/* Builds tables before any batch, and returns their bytes. Of the batch, only `operation`, `shared`
 * and `stream` are set. gapsbench_teardown frees the tables, before any other are built. */
GAPSBENCH_EXPORT size_t gapsbench_setup(const gapsbench_batch* batch);
GAPSBENCH_EXPORT void gapsbench_teardown(void);

/* These run before and after each gapsbench_compute, outside its kernel time. They may convert the
 * records to buffers of your own and back. Every table and verdict then says so. */
GAPSBENCH_EXPORT void gapsbench_convert_inputs(const gapsbench_batch* batch);
GAPSBENCH_EXPORT void gapsbench_convert_outputs(const gapsbench_batch* batch);

/* Returns why the calls so far have failed, or null. GAPSBENCH_KERNEL defines it under nvcc. */
GAPSBENCH_EXPORT const char* gapsbench_error(void);

/* Write GAPSBENCH_KERNEL("g1.mul") once, with all your operations in the string. gapsbench finds
 * the resulting text in a built library without running it. Its 1 is this interface's version. */
#define GAPSBENCH_DECLARE(backend, operations)          \
  GAPSBENCH_EXPORT const char gapsbench_declaration[] = \
      "gapsbench whole kernel 1 " backend " " operations;

#ifdef __CUDACC__
#define GAPSBENCH_KERNEL(operations)                                   \
  GAPSBENCH_DECLARE("cuda", operations)                                \
  GAPSBENCH_EXPORT const char* gapsbench_error(void) {                 \
    const cudaError_t error = cudaGetLastError();                      \
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error); \
  }
#else
#define GAPSBENCH_KERNEL(operations) GAPSBENCH_DECLARE("cpu", operations)
#endif
/* NOLINTEND(modernize-*) */

#endif
