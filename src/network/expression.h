/* Linear expressions in a network's outputs, as text. */
#ifndef CREASE_NETWORK_EXPRESSION_H
#define CREASE_NETWORK_EXPRESSION_H

#include <crease/net.h>

/* Reads text into form, which is 0, with signal k for Y_k. */
crease_status crease_expression_parse(crease_form *form, const char *text, crease_error *err);

#endif
