/* All that the Python package's library exports; python/crease/_call.py repeats these prototypes.
 *
 * A call runs one command, usually on a thread of its own while Python waits in short turns, free
 * to handle signals and show progress. Waking a thread can take milliseconds on a busy machine, so
 * work that is brief, or that keeps returning to a Python function, runs on the caller's. */
#ifndef CREASE_PYTHON_NATIVE_H
#define CREASE_PYTHON_NATIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <crease/status.h>

CREASE_BEGIN_DECLS

typedef struct python_call python_call;

/* A network that never changes, shared by Python and by the calls that were given it. */
typedef struct python_net python_net;

/* What a wait returns, beside the command's exit status. A call is overdue if it runs on well past
 * its time limit, in a step that does not look at the stop flag. */
enum { PYTHON_RUNNING = -1, PYTHON_OUT_OF_MEMORY = -2, PYTHON_OVERDUE = -3 };

/* Takes over net and gives its value by crease_python_answer, or gives none. False stops the call.
 */
typedef bool (*python_judge)(python_net *net);

/* Whether counting net is certain to take no more than a moment. */
bool crease_python_is_tiny(const python_net *net);

/* The inputs for 0, then each hidden layer's neurons, then the outputs, and then -1. */
long crease_python_width(const python_net *net, long place);

python_call *crease_python_new(void);

/* Lets `name` stand for a network or, if net is NULL, for a model file with these bytes. */
void crease_python_give(python_call *call, const char *name, python_net *net, const char *bytes,
                        size_t size);

/* `words` are the command and its arguments, each ended by a NUL. Returns 0 or an errno. */
int crease_python_start(python_call *call, const char *words, size_t size);

/* The same on this thread, to the end. Returns the status. judge may be NULL if none is needed. */
int crease_python_run(python_call *call, const char *words, size_t size, python_judge judge);

/* Returns once a command that was started has ended, or else after `seconds`. */
int crease_python_wait(python_call *call, double seconds);

/* The latest progress. Returns its unit, or NULL if there is none yet. */
const char *crease_python_progress(python_call *call, uint64_t *done, double *share);

/* For a judge: the value is a rational in hexadecimal. */
void crease_python_answer(python_call *call, const char *value);

/* Lends result number `index` of a command that has ended, or returns NULL past the last. */
const void *crease_python_result(python_call *call, int index, const char **name, size_t *size);

/* The network that a command made, for the caller to release; or NULL. */
python_net *crease_python_take(python_call *call);

void crease_python_stop(python_call *call);

/* A call that is still running goes on to its next look at the stop flag, and then frees itself. */
void crease_python_release(python_call *call);
void crease_python_release_net(python_net *net);

CREASE_END_DECLS

#endif
