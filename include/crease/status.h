/* How the library reports failure. It never prints and never exits. */
#ifndef CREASE_STATUS_H
#define CREASE_STATUS_H

/* Every public header declares between these two. The library exports nothing else. */
#ifdef __cplusplus
#define CREASE_BEGIN_DECLS                                                                         \
    _Pragma("GCC visibility push(default)") extern "C"                                             \
    {
#define CREASE_END_DECLS                                                                           \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define CREASE_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define CREASE_END_DECLS _Pragma("GCC visibility pop")
#endif

CREASE_BEGIN_DECLS

typedef enum {
    CREASE_OK = 0,
    CREASE_EINPUT,       /* malformed text, file or argument */
    CREASE_ESHAPE,       /* sizes that do not fit together */
    CREASE_EUNSUPPORTED, /* well formed, but outside what crease handles */
    CREASE_EAMBIGUOUS,   /* several readings; the message names the option that settles it */
    CREASE_ELIMIT,       /* past a stated limit */
    CREASE_EIO,          /* the operating system refused */
    CREASE_ESTOPPED      /* ended early on request */
} crease_status;

/* Filled by a function that fails: one message naming the file, the place and the cause, as far
 * as the function knows them. Every `err` argument may be NULL. */
typedef struct {
    char message[1024];
} crease_error;

/* The release, such as "0.1.0". The string is static. */
const char *crease_version(void);

CREASE_END_DECLS

#endif
