/* What a module of a model does, as far as a file without an architecture tells. */
#ifndef CREASE_FORMATS_TENSORS_ROLES_H
#define CREASE_FORMATS_TENSORS_ROLES_H

#include <stdbool.h>

typedef enum {
    CREASE_ROLE_BY_NAME, /* its class is not stored */
    CREASE_ROLE_HOLDER,  /* a layer, or a container that does not say how its members run */
    CREASE_ROLE_IN_TURN, /* a container that runs its members one after the other */
    /* The rest are of modules without tensors. */
    CREASE_ROLE_HARMLESS,   /* changes no value at inference */
    CREASE_ROLE_GAP,        /* has only a number for a name */
    CREASE_ROLE_ACTIVATION, /* some activation */
    CREASE_ROLE_RELU,       /* with a known slope */
    CREASE_ROLE_LEAKY,      /* with a slope that is not stored */
    CREASE_ROLE_SOFTMAX,
    CREASE_ROLE_SQUASH,  /* a sigmoid or a tanh */
    CREASE_ROLE_CURVE,   /* any other activation */
    CREASE_ROLE_STRANGE, /* not known to be harmless */
    CREASE_ROLE_FOREIGN  /* known to compute what a plain chain does not */
} crease_role;

/* The role that a name such as "relu1", "dropouts.0" or "LeakyReLU" gives. It is STRANGE unless
 * every word of the name is known. */
crease_role crease_role_of_name(const char *name);

/* The role of the activation that a setting or a function names. Unknown ones are CURVE. */
crease_role crease_role_of_activation(const char *name);

/* Whether the role is ACTIVATION, RELU or LEAKY. */
bool crease_role_may_crease(crease_role role);

/* Whether a name is about activations, as "act_fn" and "nonlinearity" are. */
bool crease_name_is_about_activation(const char *name);

/* Whether it is about the model's end, as "output_activation" is. */
bool crease_name_is_about_output(const char *name);

/* Whether it is that of a loss, a metric or something else that only training uses. */
bool crease_name_is_about_training(const char *name);

/* Whether it suggests a skip connection, as "shortcut" and "ResidualBlock" do. */
bool crease_name_suggests_skip(const char *name);

#endif
