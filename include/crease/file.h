/* Files written whole or not at all. Messages name the path. */
#ifndef CREASE_FILE_H
#define CREASE_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include <crease/status.h>

CREASE_BEGIN_DECLS

/* A file being written beside its destination, as PATH.*.part, which it replaces on commit. A link
 * stays a link. A pipe, a device, or a file that the process was given open, as /dev/stdout names
 * one, is written directly and never truncated. */
typedef struct crease_output crease_output;

/* Sets *output, to NULL on failure, which is CREASE_EIO. */
crease_status crease_output_open(crease_output **output, const char *path, crease_error *err);

/* Where to write, or NULL if output is NULL or has been committed. */
FILE *crease_output_stream(const crease_output *output);

/* Closes the stream and puts the file in place. Fails with CREASE_EIO if anything could not be
 * written; the destination is then as it was. */
crease_status crease_output_commit(crease_output *output, crease_error *err);

/* Discards what was written, unless it was committed. output may be NULL. */
void crease_output_free(crease_output *output);

/* For a process that is about to end: lets a commit that is under way finish, and removes every
 * other output, the library's own too. Any later use of an output waits for ever. Safe in a signal
 * handler and in the handler of crease_on_out_of_memory. */
void crease_abandon_outputs(void);

/* Has the library call observer with the path of each file before it reads it, including those that
 * a model refers to. It holds for the whole process, so set it at the start. NULL ends it. */
void crease_on_read(void (*observer)(const char *path));

/* Whether path ends in extension (".json"), in any letter case. False if either is NULL. */
bool crease_path_has_extension(const char *path, const char *extension);

CREASE_END_DECLS

#endif
