/* Reading a model file into the exact network. */
#ifndef CREASE_READ_H
#define CREASE_READ_H

#include <crease/net.h>

/* What a file may leave open. Zeroed options, or NULL, settle nothing. */
typedef struct {
    const fmpq *slope; /* the activation of a file that stores only tensors; NULL assumes 0 */
} crease_read_options;

/* Replaces net by the network in the file at path. On failure net is unchanged and the message
 * names the file, the place and the cause. */
crease_status crease_net_read(crease_net *net, const char *path, const crease_read_options *options,
                              crease_error *err);

#endif
