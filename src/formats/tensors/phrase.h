/* A piece of a message that lists names from a file, and so must be of bounded length. */
#ifndef CREASE_FORMATS_TENSORS_PHRASE_H
#define CREASE_FORMATS_TENSORS_PHRASE_H

/* It starts zeroed, and ends in "..." once it is full. */
typedef struct {
    char text[600];
} crease_phrase;

/* Appends an item, formatted as by printf, after the separator unless it is the first. */
void crease_phrase_add(crease_phrase *phrase, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
