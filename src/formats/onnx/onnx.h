/* ONNX models. docs/formats.md lists the operators, and docs/lowering.md says what they become. */
#ifndef CREASE_FORMATS_ONNX_ONNX_H
#define CREASE_FORMATS_ONNX_ONNX_H

#include "base/file.h"
#include "formats/lower/lower.h"

#define CREASE_ONNX_FIRST_OPSET 6
#define CREASE_ONNX_LAST_OPSET 26
#define CREASE_ONNX_MAX_NODES 50000
#define CREASE_ONNX_MAX_NAMES 200000
#define CREASE_ONNX_MAX_OUTPUTS 1000
#define CREASE_ONNX_MAX_DECODED_BYTES ((size_t)3 << 28)

/* Replaces net on success. External data is looked for in the folder of source->path. A message
 * names the place and the cause; the caller adds the file. */
crease_status crease_read_onnx(crease_net *net, const crease_source *source, crease_error *err);

/* The same with the builder's allowances divided by `thrift`, so that a fuzzer reaches the limits
 * quickly. */
crease_status crease_read_onnx_thrifty(crease_net *net, const crease_source *source, slong thrift,
                                       crease_error *err);

#endif
