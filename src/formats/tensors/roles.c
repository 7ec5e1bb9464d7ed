#include "formats/tensors/roles.h"

#include <ctype.h>
#include <string.h>

#include "formats/tensors/names.h"

#define ACTIVATION_WORDS                                                                           \
    "act acts actv actf actfn activ activate activation activations nonlin nonlinear "             \
    "nonlinearity nonlinearities nl"
#define OUTPUT_WORDS "out output outputs final last"

/* The first line that has one of a name's words gives its role. */
static const struct {
    const char *words;
    crease_role role;
} vocabulary[] = {
    {"elu selu celu gelu silu swish mish rrelu softplus softsign softshrink hardshrink hardtanh "
     "hardswish hardsigmoid tanhshrink threshold sin sine cos siren",
     CREASE_ROLE_CURVE},
    {"pool pooling maxpool avgpool add subtract multiply average maximum minimum concatenate "
     "rescaling normalization permute",
     CREASE_ROLE_FOREIGN},
    {"leaky leakyrelu lrelu", CREASE_ROLE_LEAKY},
    {"tanh sigmoid sigm sig logsigmoid", CREASE_ROLE_SQUASH},
    {"softmax logsoftmax", CREASE_ROLE_SOFTMAX},
    {"relu relus lu", CREASE_ROLE_RELU},
    {"dropout dropouts drop drops do dp noise flatten flat identity", CREASE_ROLE_HARMLESS},
    {ACTIVATION_WORDS, CREASE_ROLE_ACTIVATION},
    /* Words that only qualify. Alone they name an input, an empty list or an Identity. */
    {"re log alpha gaussian activity regularization in input inputs hidden h fc linear lin dense "
     "layer layers fn f func function bn bns batchnorm batchnorms none nn torch functional "
     "modules class inplace true false " OUTPUT_WORDS,
     CREASE_ROLE_HARMLESS},
};

enum { LINES = sizeof vocabulary / sizeof vocabulary[0] };

crease_role crease_role_of_name(const char *name)
{
    /* A bare "squeeze" may be an activation's name, but this one drops an axis. */
    if (crease_name_is_about_training(name) ||
        strcmp(name + strspn(name, "0123456789."), "squeeze_last") == 0)
        return CREASE_ROLE_HARMLESS;
    int first = LINES;
    bool known = true;
    for (crease_word word = crease_name_word(name); word.length > 0;
         word = crease_name_word(word.start + word.length)) {
        int line = 0;
        while (line < LINES && !crease_word_is_among(word, vocabulary[line].words))
            line++;
        known &= line < LINES;
        first = line < first ? line : first;
    }
    crease_role role = first < LINES ? vocabulary[first].role : CREASE_ROLE_GAP;
    /* A word that no chain has is enough, whatever stands beside it. */
    return known || role == CREASE_ROLE_CURVE || role == CREASE_ROLE_FOREIGN ? role
                                                                             : CREASE_ROLE_STRANGE;
}

crease_role crease_role_of_activation(const char *name)
{
    crease_role role = crease_role_of_name(name);
    return role >= CREASE_ROLE_CURVE || strcasestr(name, "relu6") ? CREASE_ROLE_CURVE : role;
}

bool crease_role_may_crease(crease_role role)
{
    return role == CREASE_ROLE_ACTIVATION || role == CREASE_ROLE_RELU || role == CREASE_ROLE_LEAKY;
}

bool crease_name_is_about_activation(const char *name)
{
    return crease_name_find(name, ACTIVATION_WORDS).length > 0;
}

bool crease_name_is_about_output(const char *name)
{
    return crease_name_find(name, OUTPUT_WORDS).length > 0;
}

bool crease_name_is_about_training(const char *name)
{
    return crease_name_find(name, "loss losses criterion crit mse metric metrics acc accuracy "
                                  "precision recall auroc")
               .length > 0;
}

bool crease_name_suggests_skip(const char *name)
{
    static const char *const stems[] = {"residual", "resblock", "resnet",  "resmlp",  "reslayer",
                                        "skip",     "shortcut", "highway", "densenet"};
    for (size_t k = 0; k < sizeof stems / sizeof stems[0]; k++)
        if (strcasestr(name, stems[k]))
            return true;
    const char *prefix = strstr(name, "Res");
    return crease_name_find(name, "res").length > 0 ||
           (prefix && isupper((unsigned char)prefix[strlen("Res")]));
}
