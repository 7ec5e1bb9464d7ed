/* Filling a crease_error. */
#ifndef CREASE_BASE_FAIL_H
#define CREASE_BASE_FAIL_H

#include <crease/status.h>

void crease_error_set(crease_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts "PLACE: " in front of the message. */
void crease_error_locate(crease_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Both yield status. They are macros so that static analysis sees that value. */
#define crease_fail(err, status, ...) (crease_error_set(err, __VA_ARGS__), (crease_status)(status))
#define crease_fail_at(err, status, ...)                                                           \
    (crease_error_locate(err, __VA_ARGS__), (crease_status)(status))

/* Returns CREASE_EINPUT from a public function unless its arguments meet the condition. */
#define CREASE_REQUIRE(condition, err)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return crease_fail(err, CREASE_EINPUT, "%s: bad argument: it needs %s", __func__,      \
                               #condition);                                                        \
    } while (0)

#endif
