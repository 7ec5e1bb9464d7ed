/* Ending early: on a signal, at the time limit, or without memory. These concern the whole process,
 * hence the file-level state. The handlers call only what is safe in one. */
#include "cli/frame.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Work that has not answered a request to stop by the first is ended with nothing to show. Work
 * that has answered may take until the second to write what it found. */
static const double seconds_to_answer = 0.8, seconds_to_write = 60;

/* On a crowded machine the work gets more turns, until it has had this much of a processor. */
static const double least_work_seconds = 0.4, turn_seconds = 0.1;

static atomic_int stop_requested;
static atomic_bool can_stop, answered, writing;
static _Atomic double requested_at, worked_at_request, worked_at_turn;

/* Removes unfinished files, prints message as it is and exits. */
static _Noreturn void end_now(int status, const char *message)
{
    crease_abandon_outputs(); /* only one caller returns from this */
    cli_erase_progress();
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(status);
}

static void ring_in(double seconds)
{
    long micro = (long)(seconds * 1e6) + 1;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {micro / 1000000, micro % 1000000}},
              NULL);
}

static void give_up(void)
{
    end_now(CLI_STOPPED, "crease: stopped before the result was ready\n");
}

static double seconds_worked(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* Whether the work is moving, unlike one that waits for a pipe, but has had too little time. */
static bool is_crowded_out(void)
{
    double worked = seconds_worked();
    bool moving = worked > atomic_exchange(&worked_at_turn, worked) + turn_seconds / 100;
    return moving && worked < worked_at_request + least_work_seconds;
}

static void request_stop(void)
{
    if (!can_stop)
        give_up();
    requested_at = crease_seconds();
    worked_at_request = worked_at_turn = seconds_worked();
    stop_requested = 1;
    ring_in(seconds_to_answer);
}

/* `timeout` and shells may deliver one request twice in a row, so only a signal that comes clearly
 * later counts as a second one. */
static void on_stop_signal(int number)
{
    int cause = errno;
    if (!stop_requested) {
        request_stop();
    } else if (number == SIGALRM && answered && !atomic_exchange(&writing, true)) {
        ring_in(seconds_to_write);
    } else if (number == SIGALRM && !writing && is_crowded_out()) {
        ring_in(turn_seconds);
    } else if (number == SIGALRM || crease_seconds() > requested_at + seconds_to_answer) {
        give_up();
    }
    errno = cause;
}

static void on_fatal_signal(int number)
{
    crease_abandon_outputs();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

static void on_out_of_memory(void)
{
    end_now(CLI_BAD, "crease: out of memory\n");
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void cli_watch(crease_run *run, bool stoppable)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGALRM};
    static const int fatal[] = {SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    crease_on_out_of_memory(on_out_of_memory);
    can_stop = stoppable;
    run->stop = &stop_requested;
    for (size_t i = 0; i < sizeof stopping / sizeof stopping[0]; i++)
        handle(stopping[i], on_stop_signal);
    for (size_t i = 0; i < sizeof fatal / sizeof fatal[0]; i++)
        if (signal(fatal[i], SIG_IGN) != SIG_IGN) /* as nohup leaves it */
            handle(fatal[i], on_fatal_signal);
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, as on a full disk */
}

void cli_limit_time(double seconds)
{
    if (stop_requested)
        return;
    if (seconds > 0)
        ring_in(seconds);
    else
        request_stop();
}

void cli_answer_stop(void)
{
    if (stop_requested)
        answered = true;
}

void cli_allow_slow_writing(void)
{
    answered = true;
}
