/* SHA-256 as 64 hexadecimal digits and a NUL. */
#ifndef CREASE_BASE_DIGEST_H
#define CREASE_BASE_DIGEST_H

#include <nettle/base16.h>
#include <nettle/sha2.h>

static inline void crease_digest_finish(char hex[65], struct sha256_ctx *hash)
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hash, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[64] = 0;
}

static inline void crease_digest(char hex[65], const void *bytes, size_t size)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    crease_digest_finish(hex, &hash);
}

#endif
