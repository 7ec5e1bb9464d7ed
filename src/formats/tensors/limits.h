/* The stated limits on model files. docs/formats.md lists them with those of the other readers. */
#ifndef CREASE_FORMATS_TENSORS_LIMITS_H
#define CREASE_FORMATS_TENSORS_LIMITS_H

#define CREASE_MAX_MODEL_BYTES ((size_t)1 << 30) /* on disk, and again when unpacked */
#define CREASE_MAX_HEADER_BYTES (1 << 24)        /* the JSON in safetensors and Keras files */
#define CREASE_MAX_TENSORS 100000
#define CREASE_MAX_NAME_LENGTH 1000
#define CREASE_MAX_NESTING 64             /* of containers, modules and groups */
#define CREASE_MAX_PICKLE_STEPS (1 << 22) /* to load a pickle, and again to search it */

#endif
