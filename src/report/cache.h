/* Results remembered between runs: a folder with one JSON file for each.
 *
 * A file is named by its key's SHA-256 and is replaced atomically, so runs may share a folder and
 * may be killed at any moment. It holds a checksum, and a damaged one counts as absent. */
#ifndef CREASE_REPORT_CACHE_H
#define CREASE_REPORT_CACHE_H

#include <crease/study.h>

#include <crease/json.h>

#define CREASE_CACHE_VERSION 1

typedef struct {
    const char *folder; /* borrowed; NULL remembers nothing */
    bool failed;        /* something could not be stored, for this reason: */
    crease_error error;
} crease_cache;

/* A new key for a result of this kind on a network and a box. It names the code by the digest of
 * crease's sources, which any correction changes, and by the versions of FLINT and GMP. The caller
 * adds a field for each further thing that the result depends on. */
json_t *crease_cache_key(const char *kind, const char *fingerprint, const crease_box *box);

/* A new reference to the value stored under key, or NULL. */
json_t *crease_cache_recall(const crease_cache *cache, json_t *key);

/* Stores value, and releases it. Failure only sets cache->failed: the result itself is sound. */
void crease_cache_store(crease_cache *cache, json_t *key, json_t *value);

/* A box as [["LO", "HI"], ...], or null. */
json_t *crease_box_json(const crease_box *box);

/* The SHA-256 of a value, or of the rest of a stream, as 64 hexadecimal digits and a NUL. */
void crease_json_digest(char hex[65], const json_t *json);
void crease_stream_digest(char hex[65], FILE *stream,
                          const crease_run *run); /* leaves off after a stop */

/* Makes a folder and its parents, unless they exist. Fails with CREASE_EIO. */
crease_status crease_make_folder(const char *path, crease_error *err);

#endif
