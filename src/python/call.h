/* A call, as its own thread sees it. */
#ifndef CREASE_PYTHON_CALL_H
#define CREASE_PYTHON_CALL_H

#include <pthread.h>

#include "cli/frame.h"
#include "python/native.h"

struct python_net {
    atomic_int owners;
    crease_net net;
};

/* net.c: a copy, with one owner. */
python_net *python_net_new(const crease_net *net);

/* An input or a result. */
typedef struct {
    char *name;
    python_net *net;
    void *bytes;
    size_t size;
} python_item;

typedef struct {
    python_item *at;
    slong count, capacity;
} python_items;

struct python_call {
    atomic_int owners; /* Python and the thread */
    crease_stop_flag stop;
    atomic_bool answered; /* the stop, so that only writing is left */
    python_items inputs, results;
    python_net *net;
    python_judge judge;
    fmpq *answer; /* where the judge's goes; NULL once it has */
    char *words;
    size_t words_size;
    char thread_name[16];

    pthread_mutex_t lock; /* over all below */
    pthread_cond_t changed;
    int state;
    double deadline;
    const char *unit;
    uint64_t done;
    double share;
    python_call *next_running;
};

/* call.c */

/* The call of this thread. */
python_call *python_current(void);

/* Room for a result of `count` zeroed items. A name may be used again. */
void *python_result(const char *name, slong count, size_t size);

/* Leaves a copy of net for crease_python_take. */
void python_offer(const crease_net *net);

/* Returns false if the judge gives no value, or after a stop. */
bool python_ask(fmpq_t value, const crease_net *net);

/* Sets what a wait returns, and wakes Python. */
void python_announce(python_call *call, int state);

/* exhaustion.c: between the two, a lack of memory on the call's threads ends only that call. */
void python_watch_memory(python_call *call);
void python_forget_memory(python_call *call);

/* commands.c: a command of the program or of the package, or NULL. */
const cli_command *python_find_command(const char *name);

extern const cli_command python_check, python_refute, python_climb, python_outputs, python_polygons;

#endif
