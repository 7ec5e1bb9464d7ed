/* The life of a call. */
#include "python/call.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* That of a program's main thread, whatever the host's default is. */
enum { STACK_BYTES = 8 << 20 };

static const double seconds_to_answer = 2;

static _Thread_local python_call *current;

python_call *python_current(void)
{
    return current;
}

static python_item *add_item(python_items *items, const char *name, slong count, size_t size)
{
    items->at = crease_reserve(items->at, &items->capacity, items->count + 1, sizeof(python_item));
    items->at[items->count] = (python_item){.name = crease_format("%s", name),
                                            .bytes = crease_alloc(count, size),
                                            .size = (size_t)count * size};
    return items->at + items->count++;
}

static void clear_items(python_items *items)
{
    for (slong i = 0; i < items->count; i++) {
        flint_free(items->at[i].name);
        flint_free(items->at[i].bytes);
        crease_python_release_net(items->at[i].net);
    }
    flint_free(items->at);
}

python_call *crease_python_new(void)
{
    python_call *call = crease_alloc(1, sizeof *call);
    call->owners = 1;
    call->state = PYTHON_RUNNING;
    call->deadline = INFINITY;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC); /* that of crease_seconds */
    pthread_cond_init(&call->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&call->lock, NULL);
    return call;
}

void crease_python_release(python_call *call)
{
    crease_python_stop(call);
    if (--call->owners > 0)
        return;
    clear_items(&call->inputs);
    clear_items(&call->results);
    crease_python_release_net(call->net);
    pthread_cond_destroy(&call->changed);
    pthread_mutex_destroy(&call->lock);
    flint_free(call->words);
    flint_free(call);
}

void crease_python_give(python_call *call, const char *name, python_net *net, const char *bytes,
                        size_t size)
{
    python_item *item = add_item(&call->inputs, name, (slong)size, 1);
    item->net = net;
    if (net)
        net->owners++;
    else
        memcpy(item->bytes, bytes, size);
}

void *python_result(const char *name, slong count, size_t size)
{
    return add_item(&current->results, name, count, size)->bytes;
}

const void *crease_python_result(python_call *call, int index, const char **name, size_t *size)
{
    if (index >= call->results.count)
        return NULL;
    *name = call->results.at[index].name;
    *size = call->results.at[index].size;
    return call->results.at[index].bytes;
}

void python_offer(const crease_net *net)
{
    crease_python_release_net(current->net);
    current->net = python_net_new(net);
}

python_net *crease_python_take(python_call *call)
{
    python_net *net = call->net;
    call->net = NULL;
    return net;
}

static void note_progress(void *context, const char *unit, uint64_t done, double share)
{
    python_call *call = context;
    pthread_mutex_lock(&call->lock);
    call->unit = unit;
    call->done = done;
    call->share = share;
    pthread_mutex_unlock(&call->lock);
}

const char *crease_python_progress(python_call *call, uint64_t *done, double *share)
{
    pthread_mutex_lock(&call->lock);
    const char *unit = call->unit;
    *done = call->done;
    *share = call->share;
    pthread_mutex_unlock(&call->lock);
    return unit;
}

void python_announce(python_call *call, int state)
{
    pthread_mutex_lock(&call->lock);
    if (call->state != PYTHON_OUT_OF_MEMORY)
        call->state = state;
    pthread_cond_broadcast(&call->changed);
    pthread_mutex_unlock(&call->lock);
}

bool python_ask(fmpq_t value, const crease_net *net)
{
    python_call *call = current;
    call->answer = value;
    if (!call->judge || call->stop || crease_seconds() >= call->deadline ||
        !call->judge(python_net_new(net)))
        call->stop = 1;
    return !call->answer;
}

void crease_python_answer(python_call *call, const char *value)
{
    if (call->answer && fmpq_set_str(call->answer, value, 16) == 0)
        call->answer = NULL;
}

void crease_python_stop(python_call *call)
{
    call->stop = 1;
}

int crease_python_wait(python_call *call, double seconds)
{
    const double end = crease_seconds() + seconds;
    pthread_mutex_lock(&call->lock);
    for (;;) {
        const double now = crease_seconds();
        if (now >= call->deadline)
            call->stop = 1;
        if (call->state != PYTHON_RUNNING || now >= end)
            break;
        const double next = call->stop ? end : fmin(end, call->deadline);
        const struct timespec until = {(time_t)next, (long)(1e9 * (next - floor(next)))};
        pthread_cond_timedwait(&call->changed, &call->lock, &until);
    }
    const bool overdue = !call->answered && crease_seconds() > call->deadline + seconds_to_answer;
    const int state = call->state == PYTHON_RUNNING && overdue ? PYTHON_OVERDUE : call->state;
    pthread_mutex_unlock(&call->lock);
    return state;
}

static int run_words(python_call *call, FILE *console)
{
    char **words = crease_alloc((slong)call->words_size, sizeof(char *));
    int count = 0;
    for (char *at = call->words; at < call->words + call->words_size; at += strlen(at) + 1)
        words[count++] = at;
    cli_args args = {.command = python_find_command(call->words),
                     .console = console,
                     .run = {.stop = &call->stop, .progress = note_progress, .context = call}};
    int status = args.command ? cli_run(&args, count - 1, words + 1)
                              : cli_fail("\"%s\" is not a command", call->words);
    flint_free(words);
    return status;
}

static int run_with_console(python_call *call)
{
    char *text = NULL;
    size_t size = 0;
    FILE *console = open_memstream(&text, &size);
    if (!console)
        return PYTHON_OUT_OF_MEMORY;
    int status = run_words(call, console);
    bool whole = !ferror(console);
    if (fclose(console) == 0 && whole)
        memcpy(python_result("console", (slong)size, 1), text, size);
    else
        status = PYTHON_OUT_OF_MEMORY;
    free(text);
    return status;
}

/* Frameworks change the rounding mode and flush subnormals, which the error bounds do not allow
 * for, and a locale changes printed numbers. A judge may make calls of its own. */
static int run_plainly(python_call *call)
{
    python_call *outer = current;
    current = call;
    fenv_t floats;
    fegetenv(&floats);
    fesetenv(FE_DFL_ENV);
    locale_t base = duplocale(LC_GLOBAL_LOCALE), plain = newlocale(LC_NUMERIC_MASK, "C", base);
    locale_t before = uselocale(plain);
    const int status = run_with_console(call);
    uselocale(before);
    if (plain || base)
        freelocale(plain ? plain : base);
    fesetenv(&floats);
    current = outer;
    return status;
}

static void keep_words(python_call *call, const char *words, size_t size)
{
    call->words = memcpy(crease_alloc((slong)size + 1, 1), words, size);
    call->words_size = size;
}

int crease_python_run(python_call *call, const char *words, size_t size, python_judge judge)
{
    keep_words(call, words, size);
    call->judge = judge;
    const int status = run_plainly(call);
    if (!current && gettid() != getpid()) /* the thread may end without a word */
        flint_cleanup();
    return status;
}

static void *run_thread(void *argument)
{
    python_call *call = argument;
    python_watch_memory(call);
    const int status = run_plainly(call);
    python_forget_memory(call);
    python_announce(call, status);
    crease_python_release(call);
    flint_cleanup();
    return NULL;
}

int crease_python_start(python_call *call, const char *words, size_t size)
{
    keep_words(call, words, size);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    call->owners++;
    pthread_t thread;
    int fault = pthread_create(&thread, &attributes, run_thread, call);
    if (fault)
        call->owners--;
    pthread_attr_destroy(&attributes);
    return fault;
}
