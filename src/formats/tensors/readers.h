/* The readers of files that store tensors. Each replaces net on success, and takes options that
 * are not NULL. A message names the place and the cause; the caller adds the file. */
#ifndef CREASE_FORMATS_TENSORS_READERS_H
#define CREASE_FORMATS_TENSORS_READERS_H

#include <crease/read.h>

#include "formats/tensors/archive.h"

#define CREASE_JOBLIB_REFUSAL                                                                      \
    "written by joblib, which only Python reads; there, save the arrays with numpy.savez (for "    \
    "scikit-learn, *model.coefs_ and *model.intercepts_), or export the model to ONNX"

/* Any model file in memory, told by its content and failing that by the extension of its path. */
crease_status crease_read_source(crease_net *net, const crease_source *source,
                                 const crease_read_options *options, crease_error *err);

/* Fails if any option is given, for a file that leaves nothing open. */
crease_status crease_refuse_options(const crease_read_options *options, crease_error *err);

crease_status crease_read_safetensors(crease_net *net, const crease_source *source,
                                      const crease_read_options *options, crease_error *err);

crease_status crease_read_npz(crease_net *net, crease_archive *archive,
                              const crease_read_options *options, crease_error *err);

/* What torch.save writes since PyTorch 1.6, and what it wrote before. */
crease_status crease_read_torch_zip(crease_net *net, crease_archive *archive,
                                    const crease_read_options *options, crease_error *err);
crease_status crease_read_torch_old(crease_net *net, const crease_source *source,
                                    const crease_read_options *options, crease_error *err);

/* A .keras file, and a .h5 file with or without an architecture. */
crease_status crease_read_keras_zip(crease_net *net, crease_archive *archive,
                                    const crease_read_options *options, crease_error *err);
crease_status crease_read_keras_hdf5(crease_net *net, const crease_source *source,
                                     const crease_read_options *options, crease_error *err);

#endif
