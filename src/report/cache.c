#include "report/cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"

static int hash_bytes(const char *bytes, size_t size, void *hash)
{
    sha256_update(hash, size, (const uint8_t *)bytes);
    return 0;
}

void crease_json_digest(char hex[65], const json_t *json)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    json_dump_callback(json, hash_bytes, &hash, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    crease_digest_finish(hex, &hash);
}

void crease_stream_digest(char hex[65], FILE *stream, const crease_run *run)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    char bytes[1 << 16];
    for (size_t size = 0;
         !crease_run_stopped(run) && (size = fread(bytes, 1, sizeof bytes, stream)) > 0;)
        hash_bytes(bytes, size, &hash);
    crease_digest_finish(hex, &hash);
}

json_t *crease_box_json(const crease_box *box)
{
    json_t *ranges = box ? json_array() : json_null();
    for (slong j = 0; box && j < box->dim; j++)
        json_array_append_new(ranges, json_pack("[o, o]", crease_json_rational(box->low + j),
                                                crease_json_rational(box->high + j)));
    return ranges;
}

json_t *crease_cache_key(const char *kind, const char *fingerprint, const crease_box *box)
{
    static const char sources[] =
#include "report/sources.inc"
        ;
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:o}", "kind", kind, "sources", sources, "flint",
                     flint_version, "gmp", gmp_version, "fingerprint", fingerprint, "box",
                     crease_box_json(box));
}

char *crease_usual_cache(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches)
        return crease_format("%s/crease", caches);
    return home && *home ? crease_format("%s/.cache/crease", home) : NULL;
}

static char *entry_path(const crease_cache *cache, const json_t *key)
{
    char name[65];
    crease_json_digest(name, key);
    return crease_format("%s/%s.json", cache->folder, name);
}

static json_t *make_entry(json_t *key, json_t *value)
{
    json_t *entry =
        json_pack("{s:i, s:O, s:O}", "version", CREASE_CACHE_VERSION, "key", key, "value", value);
    char checksum[65];
    crease_json_digest(checksum, entry);
    json_object_set_new(entry, "sha256", json_string(checksum));
    return entry;
}

json_t *crease_cache_recall(const crease_cache *cache, json_t *key)
{
    if (!cache->folder)
        return NULL;
    char *path = entry_path(cache, key);
    json_t *entry = json_load_file(path, JSON_REJECT_DUPLICATES, NULL);
    json_t *value = json_object_get(entry, "value");
    json_t *intact = value ? make_entry(key, value) : NULL;
    value = json_equal(entry, intact) ? json_incref(value) : NULL;
    json_decref(intact);
    json_decref(entry);
    flint_free(path);
    return value;
}

static crease_status write_entry(const crease_cache *cache, json_t *key, json_t *value,
                                 crease_error *err)
{
    char *path = entry_path(cache, key);
    json_t *entry = make_entry(key, value);
    crease_output *output = NULL;
    crease_status status = crease_make_folder(cache->folder, err);
    if (status == CREASE_OK)
        status = crease_output_open(&output, path, err);
    if (status == CREASE_OK) {
        json_dumpf(entry, crease_output_stream(output), 0);
        fputc('\n', crease_output_stream(output));
        status = crease_output_commit(output, err);
    }
    crease_output_free(output);
    json_decref(entry);
    flint_free(path);
    return status;
}

void crease_cache_store(crease_cache *cache, json_t *key, json_t *value)
{
    if (cache->folder && write_entry(cache, key, value, &cache->error) != CREASE_OK)
        cache->failed = true;
    json_decref(value);
}

crease_status crease_make_folder(const char *path, crease_error *err)
{
    char *prefix = crease_format("%s/", path);
    crease_status status = CREASE_OK;
    for (char *slash = prefix; status == CREASE_OK && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = 0;
        struct stat about;
        if (mkdir(prefix, 0777) != 0 &&
            !(errno == EEXIST && stat(prefix, &about) == 0 && S_ISDIR(about.st_mode)))
            status = crease_fail(err, CREASE_EIO, "%s: cannot make the folder: %s", prefix,
                                 strerror(errno));
        *slash = '/';
    }
    flint_free(prefix);
    return status;
}
