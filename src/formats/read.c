/* Choosing the reader for a file. */
#include <crease/read.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/certificate.h"
#include "formats/native.h"
#include "formats/nnet.h"
#include "formats/onnx/onnx.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/readers.h"

typedef enum { UNKNOWN, NATIVE, CERTIFICATE, ONNX, NNET, SAFETENSORS, ZIP, PICKLE, HDF5 } format;

static const struct {
    const char *magic;
    format format;
    const char *refusal; /* for what is often taken for a model */
} signatures[] = {
    {CREASE_CERTIFICATE_MAGIC, CERTIFICATE, NULL},
    {"PK\3\4", ZIP, NULL},
    {"PK\5\6", ZIP, NULL},
    {"\x89HDF", HDF5, NULL},
    {"\x80", PICKLE, NULL},
    {"\x08", ONNX, NULL},
    {"\x93NUMPY", UNKNOWN, "a single .npy array; save the layers with numpy.savez"},
    {"\x1f\x8b", UNKNOWN, "compressed twice with gzip; unpack it first"},
    {"MATLAB ", UNKNOWN,
     "a MATLAB file; export the network with exportONNXNetwork or, if it holds only matrices, "
     "load them with scipy.io.loadmat and save them with numpy.savez"},
    {"version https://git-lfs", UNKNOWN, "only a Git LFS pointer; fetch it with git lfs pull"},
};

static const struct {
    const char *extension;
    format format;
} extensions[] = {
    {".json", NATIVE}, {".onnx", ONNX}, {".nnet", NNET}, {".safetensors", SAFETENSORS},
    {".pt", ZIP},      {".pth", ZIP},   {".npz", ZIP},   {".keras", ZIP},
    {".h5", HDF5},     {".hdf5", HDF5}};

/* joblib's compress= writes a bare zlib stream. */
static bool is_packed_pickle(const crease_source *source)
{
    return source->bytes[0] == 0x78 && source->bytes[1] &&
           strchr("\x01\x5e\x9c\xda", source->bytes[1]);
}

static format format_of(const char **refusal, const crease_source *source)
{
    /* First, because safetensors starts with a length that could spell another signature. */
    if (source->size > 8 && memcmp(source->bytes + 4, "\0\0\0\0{", 5) == 0)
        return SAFETENSORS;
    const char *text = (const char *)source->bytes;
    for (size_t k = 0; k < sizeof signatures / sizeof signatures[0]; k++)
        if (strncmp(text, signatures[k].magic, strlen(signatures[k].magic)) == 0) {
            *refusal = signatures[k].refusal;
            return signatures[k].format;
        }
    text += crease_source_bom(source);
    text += strspn(text, " \t\r\n");
    if (*text == '{' && !crease_source_named(source->path, ".safetensors"))
        return NATIVE;
    for (size_t k = 0; k < sizeof extensions / sizeof extensions[0]; k++)
        if (crease_source_named(source->path, extensions[k].extension))
            return extensions[k].format;
    if (crease_source_named(source->path, ".joblib") || is_packed_pickle(source))
        *refusal = CREASE_JOBLIB_REFUSAL;
    return strncmp(text, "//", 2) == 0 ? NNET : UNKNOWN;
}

crease_status crease_refuse_options(const crease_read_options *options, crease_error *err)
{
    if (options->slope)
        return crease_fail(err, CREASE_EINPUT,
                           "`slope` does not apply: the file gives its own slopes");
    const char *given = options->layers         ? "layers"
                        : options->layout       ? "layout"
                        : options->norm_epsilon ? "norm_epsilon"
                        : options->model_key    ? "model_key"
                        : options->input_shape  ? "input_shape"
                                                : NULL;
    if (given)
        return crease_fail(err, CREASE_EINPUT,
                           "`%s` does not apply: the file gives its own architecture", given);
    return CREASE_OK;
}

static crease_status read_zip(crease_net *net, const crease_source *source,
                              const crease_read_options *options, crease_error *err)
{
    crease_archive archive;
    crease_status status = crease_archive_open(&archive, source, CREASE_MAX_MODEL_BYTES, err);
    if (status == CREASE_OK) {
        if (archive.count == 0 ||
            crease_path_has_extension(crease_archive_name(&archive, 0), ".npy"))
            status = crease_read_npz(net, &archive, options, err);
        else if (crease_archive_has(&archive, "policy.pth"))
            status = crease_fail(err, CREASE_EUNSUPPORTED,
                                 "a Stable-Baselines3 agent; export its policy to ONNX, or unzip "
                                 "policy.pth and read that if its activation is ReLU (the default "
                                 "of PPO and A2C is tanh)");
        else if (crease_archive_has(&archive, "config.json"))
            status = crease_read_keras_zip(net, &archive, options, err);
        else
            status = crease_read_torch_zip(net, &archive, options, err);
    }
    crease_archive_clear(&archive);
    return status;
}

crease_status crease_read_source(crease_net *net, const crease_source *source,
                                 const crease_read_options *options, crease_error *err)
{
    if (source->size == 0)
        return crease_fail(err, CREASE_EINPUT, "the file is empty");
    const char *refusal = "not a model in a format that crease reads: its own JSON, ONNX, "
                          "safetensors, PyTorch, .npz, Keras or .nnet";
    format found = format_of(&refusal, source);
    if (found != UNKNOWN && found < SAFETENSORS && crease_refuse_options(options, err) != CREASE_OK)
        return CREASE_EINPUT;
    switch (found) {
    case NATIVE:
        return crease_read_native(net, source, err);
    case CERTIFICATE:
        return crease_read_certificate(net, source, err);
    case ONNX:
        return crease_read_onnx(net, source, err);
    case NNET:
        return crease_read_nnet(net, source, err);
    case SAFETENSORS:
        return crease_read_safetensors(net, source, options, err);
    case ZIP:
        return read_zip(net, source, options, err);
    case PICKLE:
        return crease_read_torch_old(net, source, options, err);
    case HDF5:
        return crease_read_keras_hdf5(net, source, options, err);
    default:
        return crease_fail(err, CREASE_EUNSUPPORTED, "%s", refusal);
    }
}

/* A certificate may be far larger than any model, but its network ends at the line of the domain.
 * If the file is one, reads that much of it and returns true. */
static bool read_certificate_head(crease_source *source, const char *path)
{
    struct stat about;
    FILE *stream = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    *source = (crease_source){.path = path};
    bool is_certificate = true;
    const char *domain = NULL;
    for (size_t room = 4096; is_certificate && room <= CREASE_NATIVE_MAX_BYTES; room *= 4) {
        unsigned char *grown = realloc(source->bytes, room + 1);
        if (!grown)
            break;
        source->bytes = grown;
        source->size += fread(grown + source->size, 1, room - source->size, stream);
        grown[source->size] = 0;
        const char *text = (const char *)grown;
        is_certificate =
            strncmp(text, CREASE_CERTIFICATE_MAGIC, strlen(CREASE_CERTIFICATE_MAGIC)) == 0;
        domain = strstr(text, "\ndomain");
        if (source->size < room || (domain && strchr(domain + 1, '\n')))
            break;
    }
    fclose(stream);
    if (!is_certificate)
        crease_source_clear(source);
    return source->bytes != NULL;
}

static crease_status read_named(crease_net *net, const crease_source *source,
                                const crease_read_options *options, crease_error *err)
{
    const crease_read_options none = {0};
    crease_status status = crease_read_source(net, source, options ? options : &none, err);
    if (status != CREASE_OK)
        crease_error_locate(err, "%s", source->path);
    return status;
}

crease_status crease_net_read(crease_net *net, const char *path, const crease_read_options *options,
                              crease_error *err)
{
    crease_source source;
    crease_status status = read_certificate_head(&source, path)
                               ? CREASE_OK
                               : crease_source_read(&source, path, CREASE_MAX_MODEL_BYTES, err);
    if (status == CREASE_OK)
        status = read_named(net, &source, options, err);
    crease_source_clear(&source);
    return status;
}

crease_status crease_net_read_bytes(crease_net *net, const void *bytes, size_t size,
                                    const char *name, const crease_read_options *options,
                                    crease_error *err)
{
    CREASE_REQUIRE(net && bytes && name, err);
    if (size > CREASE_MAX_MODEL_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "%s: larger than the limit of %zu bytes", name,
                           (size_t)CREASE_MAX_MODEL_BYTES);
    const crease_source source = {name, memcpy(crease_alloc((slong)size + 1, 1), bytes, size),
                                  size};
    crease_status status = read_named(net, &source, options, err);
    flint_free(source.bytes);
    return status;
}
